// Lengths of time, as options and flags spell them.
#pragma once

#include <chrono>
#include <string_view>

#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads a length such as `10 seconds`, `1 day`, `500ms` or `2h`.
Expectation read_duration(std::string_view text, std::chrono::milliseconds& field);

}}}  // namespace widen
