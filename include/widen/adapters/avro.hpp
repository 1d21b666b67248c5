// Avro files, through Apache Avro's C library. Link widen::avro.
#pragma once

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lets Avro files be read.
void add_avro(Libraries& libraries);

}}  // namespace widen
