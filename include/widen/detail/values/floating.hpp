// From a number to binary floating point, and whether that changes it. The one place that includes fast_float.
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The nearest value, or none if the number overflows or vanishes.
template <class Float>
std::optional<Float> rounded(const Number& number) {
  using Limits = std::numeric_limits<Float>;
  // A number from a typed column has no text, and fast_float rounds correctly only from one.
  std::string spelled;
  if (number.magnitude.empty()) {
    append_decimal(spelled, static_cast<Int128>(number.significand), 0);
    spelled += "e" + std::to_string(number.exponent);
  }
  const std::string_view text = spelled.empty() ? number.magnitude : spelled;
  Float value = 0;
  if (number.shape.kind == Kind::special) {
    value = text == "NaN" ? Limits::quiet_NaN() : Limits::infinity();
  } else if (number.significant_digits != 0) {
    // fast_float 3 reports overflow as success, so the value is checked instead of the error code.
    fast_float::from_chars_advanced(text.data(), text.data() + text.size(), value,
                                    fast_float::parse_options(fast_float::chars_format::general, number.point));
    if (value == 0 || value > Limits::max()) return std::nullopt;
  }
  return number.negative ? -value : value;
}

/// The nearest double to a fraction of up to 17 digits, if it surely rounds back to those digits; otherwise 0.
/// A division comes close, and integers then tell the error exactly, which is far quicker than parsing and printing.
WIDEN_INLINE double nearest_that_prints_back(const Number& number) {
  const auto decimals = static_cast<std::size_t>(-number.exponent);
  if (decimals - 1 >= exact_powers.size() - 1) return 0;
  const auto digits = static_cast<std::int64_t>(number.significand);
  const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(digits) / exact_powers[decimals]);
  const std::uint64_t fraction = bits & low_bits(52);
  const std::uint64_t shift = 1075 - (bits >> 52U) - decimals;
  // Beside a power of two the doubles are not evenly spaced.
  if (shift - 1 > 61 || fraction - 4 > low_bits(52) - 8) return 0;

  // In these units one step of the double is 5^decimals, and one of the last digit is 2^shift. The products wrap
  // around, but their difference is small.
  const auto step = static_cast<std::int64_t>(power_of_ten(-number.exponent) >> decimals);
  const auto error = static_cast<std::int64_t>((static_cast<std::uint64_t>(digits) << shift) -
                                               (fraction | std::uint64_t{1} << 52U) * static_cast<std::uint64_t>(step));
  const std::int64_t steps = std::int64_t{2 * error > step} - std::int64_t{2 * error < -step};
  const bool is_sure = 2 * std::abs(error - steps * step) < std::min(step, std::int64_t{1} << shift);
  return is_sure ? std::bit_cast<double>(bits + static_cast<std::uint64_t>(steps)) : 0;
}

/// Tells whether the value has the digits of the number, in its shortest form or with the precision given.
template <class Float, class... Precision>
bool prints_as(Float value, const Number& number, Precision... precision) {
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), std::abs(value),
                                        std::chars_format::scientific, precision...)
                              .ptr;
  Number printed;
  std::string unused;
  return read_number({text.data(), static_cast<std::size_t>(end - text.data())}, {}, printed, unused) &&
         printed.significand == number.significand && printed.exponent == number.exponent;
}

WIDEN_INLINE bool surely_survives_double(const Number& number) {
  constexpr UInt128 evenly_spaced = UInt128{1} << 53U;
  return number.shape.kind == Kind::special ||
         (number.significant_digits <= double_digits && number.exponent > -290 && number.exponent < 290) ||
         (number.exponent == 0 && number.significant_digits == double_digits + 1 && number.significand < evenly_spaced);
}

WIDEN_NOINLINE inline std::optional<double> printed_double(const Number& number) {
  const std::optional<double> value = rounded<double>(number);
  const int precision = static_cast<int>(number.significant_digits) - 1;
  const bool holds = value && (surely_survives_double(number) || prints_as(*value, number) ||
                               (number.exponent < 0 && prints_as(*value, number, precision)));
  return holds ? value : std::nullopt;
}

/// The double that prints back as the number: in shortest form or, for a fraction, with as many digits up to 17.
WIDEN_INLINE std::optional<double> exact_double(const Number& number) {
  if (number.shape.kind == Kind::special) return printed_double(number);
  if (number.significant_digits > most_double_digits) return std::nullopt;
  const double magnitude = nearest_that_prints_back(number);
  if (magnitude == 0) return printed_double(number);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | std::uint64_t{number.negative} << 63U);
}

WIDEN_INLINE bool double_holds(const Number& number) { return surely_survives_double(number) || exact_double(number); }

/// The float that is the number, or that prints back as it. So it holds 0.1 and 16777216, but not 16777217.
inline std::optional<float> exact_float(const Number& number) {
  const std::optional<double> wide = exact_double(number);
  const std::optional<float> narrow = wide ? rounded<float>(number) : std::nullopt;
  if (!narrow || number.shape.kind == Kind::special || *narrow == *wide) return narrow;
  return prints_as(*narrow, number) ? narrow : std::nullopt;
}

}}}  // namespace widen
