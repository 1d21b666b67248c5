// Writes the numbers of a strip in the width of their column. These are plain loops, which the compiler makes vectors
// of for each instruction set.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

/// For 8 bits, adding 128 moves -128 to 127 into 0 to 255, so any bit from the ninth on shows a number outside.
template <class Integer>
WIDEN_INLINE std::uint64_t store_integers(const StripNumbers& numbers, std::size_t count, char* __restrict slots) {
  constexpr unsigned bits = 8 * sizeof(Integer);
  constexpr std::uint64_t half = std::uint64_t{1} << (bits - 1);
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    store(slots + i * sizeof(Integer), static_cast<Integer>(numbers.digits[i]));
    any |= static_cast<std::uint64_t>(numbers.digits[i]) + half;
  }
  std::uint64_t outside = 0;
  for (std::size_t i = 0; any >> bits != 0 && i < count; ++i)
    outside |= std::uint64_t{(static_cast<std::uint64_t>(numbers.digits[i]) + half) >> bits != 0} << i;
  return outside;
}

/// Fifteen digits and a power of ten are both exact doubles, so their quotient is correctly rounded.
WIDEN_INLINE void store_doubles(const StripNumbers& numbers, std::size_t count, char* __restrict slots) {
  // Only AVX-512 converts vectors of 64-bit integers. Added to the bits of 1.5 * 2^52, an integer below 2^51 becomes
  // that much more as a double.
  constexpr double base = 6755399441055744.0;
  std::array<double, strip_size> powers;
  for (std::size_t i = 0; i < count; ++i)
    powers[i] = exact_powers[static_cast<std::size_t>(numbers.scales[i]) % longest_screened_number];
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t sum = static_cast<std::uint64_t>(numbers.digits[i]) + __builtin_bit_cast(std::uint64_t, base);
    store(slots + i * sizeof(double), (__builtin_bit_cast(double, sum) - base) / powers[i]);
  }
}

WIDEN_INLINE void store_decimals(const StripNumbers& numbers, std::size_t count, NumberSlots layout,
                                 char* __restrict slots) {
  const auto put = [slots](std::size_t i, std::int64_t units) WIDEN_INLINE_LAMBDA {
    store(slots + i * sizeof(Int128), units);
    store(slots + i * sizeof(Int128) + 8, units >> 63);
  };
  const auto factor = [&](std::size_t i) WIDEN_INLINE_LAMBDA {
    return power_of_ten(std::max<std::int64_t>(layout.scale - numbers.scales[i], 0));
  };
  // An empty cell has the scale 0, and should not count as another one.
  std::int64_t other_scales = 0;
  for (std::size_t i = 0; i < count; ++i) other_scales |= numbers.digits[i] == 0 ? 0 : numbers.scales[i] ^ layout.scale;
  if (other_scales == 0) {
    for (std::size_t i = 0; i < count; ++i) put(i, numbers.digits[i]);
  } else if (layout.fit_one_word) {
    for (std::size_t i = 0; i < count; ++i) {
      put(i, static_cast<std::int64_t>(static_cast<std::uint64_t>(numbers.digits[i]) *
                                       static_cast<std::uint64_t>(factor(i))));
    }
  } else {
    for (std::size_t i = 0; i < count; ++i)
      store(slots + i * sizeof(Int128), static_cast<UInt128>(numbers.digits[i]) * factor(i));
  }
}

inline std::uint64_t store_numbers(const StripNumbers& numbers, std::size_t count, const NumberSlots& layout,
                                   char* slots) {
  if (layout.are_doubles) {
    store_doubles(numbers, count, slots);
    return 0;
  }
  if (layout.width == 1) return store_integers<std::int8_t>(numbers, count, slots);
  if (layout.width == 2) return store_integers<std::int16_t>(numbers, count, slots);
  if (layout.width == 4) return store_integers<std::int32_t>(numbers, count, slots);
  if (layout.width == 8) __builtin_memcpy(slots, numbers.digits.data(), count * sizeof(std::int64_t));
  if (layout.width == sizeof(Int128)) store_decimals(numbers, count, layout, slots);
  return 0;
}

}}}}  // namespace widen
