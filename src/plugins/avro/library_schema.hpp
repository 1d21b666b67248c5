// The schema that Avro's C library is given to decode a file's values.
#pragma once

#include <cstddef>
#include <string>

#include "widen/detail/base/simdjson.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The library keeps a map's keys as C strings, in a hash table: it cuts them at a NUL, and merges those that are then
/// equal. An array of records with a key and a value has the very same bytes in a file, so each map is declared as one.
/// `maps` counts them, for their records' names. What does not bear on the bytes is left out.
std::string without_maps(simdjson::dom::element json, std::size_t& maps);

}}}  // namespace widen
