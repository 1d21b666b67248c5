// Shows where two texts differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "widen/detail/base/escape.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The first line in which two texts differ, for a message.
inline std::string first_difference(std::string_view expected, std::string_view actual) {
  const auto same = std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first;
  const auto at = static_cast<std::size_t>(same - expected.begin());
  const std::size_t start = std::max(expected.substr(0, at).rfind('\n') + 1, at - std::min<std::size_t>(at, 200));
  const auto line = [start](std::string_view text) {
    return printable(text.substr(start, std::min<std::size_t>(text.find('\n', start) - start, 400)));
  };
  return "\n  expected: " + line(expected) + "\n  actual:   " + line(actual);
}

}}}  // namespace widen
