// Named time zones, from the system's database through Abseil, which also follows a zone's rule past its last listed
// change of the clocks.
#pragma once

#include <string>

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Loads a zone for `Options::zone_offset`. Of a time that the clocks showed twice, it takes the first.
Result<ZoneOffset> named_zone(const std::string& name);

}}}  // namespace widen
