// Stands for most texts of a column by one number, which is quick to compare.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the first 15 bytes and then the size, up to 16, as a number. That orders most texts without a call of memcmp.
/// The text must lie in the column.
WIDEN_INLINE UInt128 head_of(std::string_view text, const Array& column) {
  static constexpr std::array<std::uint64_t, 4> ones_then_zeros{UINT64_MAX, UINT64_MAX, 0, 0};
  const std::size_t size = std::min(text.size(), sizeof(UInt128));
  UInt128 bytes = 0;
  if (column.values.end() - text.data() >= 16) {
    bytes = load<UInt128>(text.data()) & load<UInt128>(reinterpret_cast<const char*>(&ones_then_zeros[2]) - size);
  } else if (size != 0) {
    std::array<char, sizeof bytes> last{};
    bytes = load<UInt128>(std::memcpy(last.data(), text.data(), size));
  }
  return UInt128{__builtin_bswap64(static_cast<std::uint64_t>(bytes))} << 64U |
         (__builtin_bswap64(static_cast<std::uint64_t>(bytes >> 64U)) & ~std::uint64_t{0xFF}) | size;
}

}}}  // namespace widen
