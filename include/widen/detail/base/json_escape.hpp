// Reads one escape of a JSON string.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Four hexadecimal digits, or a value past 0xFFFF. Stops at the first byte that is none.
inline std::uint32_t hex_quad(const char* digits) {
  std::uint32_t value = 0;
  for (int i = 0; i < 4; ++i) {
    const int digit = hex_value(digits[i]);
    if (digit < 0) return UINT32_MAX;
    value = value << 4U | static_cast<std::uint32_t>(digit);
  }
  return value;
}

WIDEN_NOINLINE inline CodePoint json_unicode_escape(const char* backslash) {
  const std::uint32_t high = backslash[1] == 'u' ? hex_quad(backslash + 2) : UINT32_MAX;
  if (high > 0xFFFF) return {};
  if (!is_surrogate(high)) return {high, 6};
  if (high >= 0xDC00 || backslash[6] != '\\' || backslash[7] != 'u') return {};
  const std::uint32_t low = hex_quad(backslash + 8);
  if (low < 0xDC00 || low > 0xDFFF) return {};
  return {0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00), 12};
}

/// The escape at a backslash; its size is 0 if JSON has no such escape, or if it is half a surrogate pair.
WIDEN_INLINE CodePoint json_escape(const char* backslash) {
  static constexpr std::array<std::uint8_t, 256> meanings = [] {
    constexpr std::string_view letters = "\"\\/bfnrt";
    std::array<std::uint8_t, 256> table{};
    for (std::size_t i = 0; i < letters.size(); ++i)
      table[static_cast<unsigned char>(letters[i])] = static_cast<std::uint8_t>("\"\\/\b\f\n\r\t"[i]);
    return table;
  }();
  const std::uint8_t meaning = meanings[static_cast<unsigned char>(backslash[1])];
  return meaning != 0 ? CodePoint{meaning, 2} : json_unicode_escape(backslash);
}

}}}  // namespace widen
