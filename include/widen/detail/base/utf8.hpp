// UTF-8, one code point at a time. The vector check in simd/ is compared with this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct CodePoint {
  std::uint32_t value = 0;
  std::size_t size = 0;  ///< It is 0 when the bytes are not a whole, valid sequence.
};

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }
constexpr bool is_surrogate(std::uint32_t value) { return value >= 0xD800 && value <= 0xDFFF; }

constexpr CodePoint first_code_point(std::string_view text) {
  const std::uint32_t lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return {};
  std::uint32_t value = lead & (0x7FU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (!is_continuation(text[i])) return {};
    value = value << 6U | (static_cast<unsigned char>(text[i]) & 0x3FU);
  }
  const std::uint32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  if (value < least || value > 0x10FFFF || is_surrogate(value)) return {};
  return {value, size};
}

/// The length of the longest prefix that consists of whole, valid sequences.
inline std::size_t valid_utf8_prefix(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    // Eight bytes without a top bit are ASCII.
    if (at + 8 <= text.size() && (load<std::uint64_t>(&text[at]) & 0x8080808080808080U) == 0) {
      at += 8;
      continue;
    }
    const std::size_t size = first_code_point(text.substr(at)).size;
    if (size == 0) break;
    at += size;
  }
  return at;
}

/// Returns the end of what it wrote, which is up to four bytes.
WIDEN_INLINE char* write_utf8(char* to, std::uint32_t value) {
  if (value < 0x80) {
    *to = static_cast<char>(value);
    return to + 1;
  }
  const unsigned followers = value < 0x800 ? 1 : value < 0x10000 ? 2 : 3;
  *to++ = static_cast<char>((0xFF80U >> followers) | (value >> (6 * followers)));
  for (unsigned i = followers; i-- > 0;) *to++ = static_cast<char>(0x80U | ((value >> (6 * i)) & 0x3FU));
  return to;
}

inline void append_utf8(std::string& out, std::uint32_t value) {
  std::array<char, 4> bytes{};
  out.append(bytes.data(), static_cast<std::size_t>(write_utf8(bytes.data(), value) - bytes.data()));
}

/// Gives at most `size` bytes, cut between code points.
constexpr std::string_view utf8_prefix(std::string_view text, std::size_t size) {
  if (text.size() <= size) return text;
  while (size > 0 && is_continuation(text[size])) --size;
  return text.substr(0, size);
}

}}}  // namespace widen
