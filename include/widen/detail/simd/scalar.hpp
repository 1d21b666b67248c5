// The scalar twins of the vector types in isa/. Each kernel also runs on these, and tests compare the two.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t block_bytes = 64;

class ScalarBlock {
 public:
  explicit ScalarBlock(const void* text) { std::memcpy(bytes_.data(), text, block_bytes); }

  template <class... Bytes>
  std::uint64_t equal(Bytes... bytes) const {
    return mask([=](std::int8_t byte) { return ((byte == static_cast<std::int8_t>(bytes)) || ...); });
  }

  bool any_equal(char byte) const { return equal(byte) != 0; }

  /// Compares signed bytes, so 0x80 to 0xFF lie below 0.
  std::uint64_t below(int limit) const {
    return mask([=](std::int8_t byte) { return byte < static_cast<std::int8_t>(limit); });
  }

  /// Unsigned and inclusive; fewer than 128 values.
  std::uint64_t within(int first, int last) const {
    return mask([=](std::int8_t byte) { return (byte & 0xFF) >= first && (byte & 0xFF) <= last; });
  }

  /// Tells whether whole blocks surely go on the UTF-8 before them, of which two bytes are read. It declines the leads
  /// that need a further check, and so all sequences of four bytes.
  static bool is_common_utf8(const char* text, std::size_t size) {
    const auto byte = [text](std::ptrdiff_t at) { return static_cast<unsigned char>(text[at]); };
    for (std::ptrdiff_t at = 0; at < static_cast<std::ptrdiff_t>(size); ++at) {
      const unsigned lead = byte(at - 1);
      const bool is_owed = lead >= 0xC0 || byte(at - 2) >= 0xE0;
      const bool is_rare = lead == 0xC0 || lead == 0xC1 || lead == 0xE0 || lead == 0xED || lead >= 0xF0;
      if (is_rare || is_owed != ((byte(at) & 0xC0U) == 0x80)) return false;
    }
    return true;
  }

  /// Bit i becomes the parity of bits 0 to i. With the lowest bit on the left, the quotes ..1...1.. give ..1111...,
  /// which is all from an opening quote up to before the closing one.
  static std::uint64_t prefix_parity(std::uint64_t bits) {
    for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
    return bits;
  }

 private:
  template <class Test>
  std::uint64_t mask(Test test) const {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < block_bytes; ++i) bits |= std::uint64_t{test(bytes_[i])} << i;
    return bits;
  }

  std::array<std::int8_t, block_bytes> bytes_{};
};

template <class Map>
std::uint64_t map_bytes(std::uint64_t word, Map map) {
  std::uint64_t mapped = 0;
  for (unsigned shift = 0; shift < 64; shift += 8) {
    mapped |= std::uint64_t{static_cast<std::uint8_t>(map(static_cast<std::int8_t>(word >> shift)))} << shift;
  }
  return mapped;
}

using WordTable = std::array<std::uint64_t, 32>;

struct ScalarWords {
  using Type = std::uint64_t;

  /// Gives 0xFF in each byte that is equal.
  static Type bytes_equal(Type word, char wanted) {
    return map_bytes(word, [=](std::int8_t byte) { return byte == static_cast<std::int8_t>(wanted) ? -1 : 0; });
  }

  /// The value of each digit, and 0 for the bytes below '0' and above 0x7F.
  static Type digit_values(Type word) {
    return map_bytes(word, [](std::int8_t byte) { return byte > '0' ? byte - '0' : 0; });
  }

  /// Nonzero in each byte that is above that byte of `room`.
  static Type excess(Type word, Type room) {
    return map_bytes(word, [&room](std::int8_t byte) {
      return (byte & 0xFF) > static_cast<int>(std::exchange(room, room >> 8U) & 0xFFU) ? 1 : 0;
    });
  }

  /// Each two digits as a 16-bit number.
  static Type pairs(Type digits) { return (digits * 10 + (digits >> 8U)) & 0x00FF00FF00FF00FFU; }

  static Type all_if_zero(Type word) { return word == 0 ? ~Type{0} : 0; }

  /// Adds up the bytes, whose sum must be below 256.
  static Type sum_bytes(Type word) { return word * 0x0101010101010101U >> 56U; }

  /// Multiplies the low halves.
  static Type times(Type a, Type b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }

  static Type number_of(Type digits) { return eight_digits(digits); }

  static Type look_up(const WordTable& table, Type index) { return table[static_cast<std::size_t>(index)]; }

  /// The bits of a signed integer as a double, divided by the double `power` or, under ones, multiplied.
  static Type scaled_double(Type integer, Type power, Type multiplies) {
    const auto value = static_cast<double>(static_cast<std::int64_t>(integer));
    const auto factor = std::bit_cast<double>(power);
    return std::bit_cast<Type>(multiplies != 0 ? value * factor : value / factor);
  }

  static bool are_zero(Type word) { return word == 0; }

  /// The words from `first` on of a pattern that repeats without end.
  template <std::size_t Count>
  static Type repeat(const std::array<std::uint64_t, Count>& pattern, std::size_t first) {
    return pattern[first % Count];
  }

  /// Every second word.
  static Type load_alternate(const std::uint64_t* words) { return *words; }
};

}}}  // namespace widen
