// The two ends of a libFuzzer callback.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Ends a libFuzzer callback. A fault becomes a crash, whose input libFuzzer keeps.
inline int verdict(const std::string& fault) {
  if (fault.empty()) return 0;
  std::fprintf(stderr, "A property does not hold: %s\n", fault.c_str());
  std::abort();
}

/// Gives the input of a libFuzzer callback as text.
inline std::string_view as_text(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

}}}  // namespace widen
