// The lane for plain numbers that are too long for the vector kernel: printed doubles, and identifiers of 19 digits.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "widen/base/bytes.hpp"
#include "widen/simd/kernels.hpp"
#include "widen/values/number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::uint64_t zero_digits = 0x3030303030303030U;

/// For bytes that were XORed with '0': sets the top bit of the first that is above 9, and perhaps of later ones. Adding
/// 0x76 takes 9 to 0x7F, and a point, which is 0x1E by then, to 0x94.
WIDEN_INLINE std::uint64_t non_digits(std::uint64_t values) {
  return ((values + 0x7676767676767676U) | values) & 0x8080808080808080U;
}

/// The last `count` bytes before `end`, up to 24. False unless they are digits whose number is below 10^19.
WIDEN_INLINE bool read_last_digits(const char* end, std::size_t count, std::uint64_t& value) {
  static constexpr std::array<std::uint64_t, 6> window{0, 0, 0, UINT64_MAX, UINT64_MAX, UINT64_MAX};
  // From `count` on, `window` has 24 - count bytes of zeros and then ones, which masks what stands before the digits.
  const char* const kept = reinterpret_cast<const char*>(window.data()) + count;
  const auto word = [=](std::size_t at) {
    return (load<std::uint64_t>(end - 24 + at) ^ zero_digits) & load<std::uint64_t>(kept + at);
  };
  const std::uint64_t highest = eight_digits(word(0));
  value = (highest * 100'000'000 + eight_digits(word(8))) * 100'000'000 + eight_digits(word(16));
  return (non_digits(word(0)) | non_digits(word(8)) | non_digits(word(16))) == 0 && highest < 1000;
}

/// `cell` lies in a window, since the bytes around it are read too. Its lengths vary at random, so nothing loops.
WIDEN_INLINE bool read_long_number(std::string_view cell, char point, Number& out) {
  if (cell.size() < longest_screened_number || cell.size() > 25) return false;
  std::size_t sign_size = cell[0] == '-' ? 1 : 0;
  asm("" : "+r"(sign_size));  // Or the compiler branches on it.
  out.negative = sign_size != 0;
  cell.remove_prefix(sign_size);
  const std::uint64_t first = load<std::uint64_t>(cell.data()) ^ zero_digits;
  const bool is_whole = non_digits(first) == 0;
  const std::size_t whole = is_whole ? cell.size() : lowest_bit(non_digits(first)) / 8;
  const std::size_t scale = is_whole ? 0 : cell.size() - whole - 1;
  const bool starts_with_zero = cell[0] == '0';
  if (whole == 0 || (starts_with_zero ? whole != 1 : whole + scale > 19) || (!is_whole && cell[whole] != point))
    return false;
  std::uint64_t digits = 0;
  if (!read_last_digits(cell.data() + cell.size(), is_whole ? whole : scale, digits)) return false;
  if (!is_whole) {
    digits += eight_digits(first << (64 - 8 * whole)) *
              static_cast<std::uint64_t>(power_of_ten(static_cast<std::int64_t>(scale)));
  }
  out.magnitude = cell;
  out.point = point;
  out.shape = {is_whole ? Kind::integer : Kind::fraction};
  out.shape.scale = static_cast<std::uint8_t>(scale);
  out.exponent = -static_cast<std::int64_t>(scale);
  out.set_significand(digits);
  out.measure(false);
  return true;
}

}}}  // namespace widen
