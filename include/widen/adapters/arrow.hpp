// Arrow IPC, Parquet, ORC and S3, through Arrow C++. Link widen::arrow.
#pragma once

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lets Arrow IPC, Parquet, ORC, Delta tables and S3 be used. A program that has used S3 calls `finish_arrow` before it
/// ends.
void add_arrow(Libraries& libraries);

/// Shuts Arrow's client for S3 down. That must happen before the static objects of the program are destroyed.
Status finish_arrow();

}}  // namespace widen
