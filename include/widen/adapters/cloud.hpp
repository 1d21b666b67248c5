// Azure, GCS, atomic writes to S3, and the clouds' queues, through Arrow and their own libraries. Link widen::cloud.
#pragma once

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lets Azure, GCS, shared tables in S3 and queues be used. Tables need `add_arrow` too. A program that has used S3
/// calls `finish_cloud` before it ends.
void add_cloud(Libraries& libraries);

/// Does what `finish_arrow` does, and also shuts down the AWS library as far as widen has started it.
Status finish_cloud();

}}  // namespace widen
