// Exact arithmetic and rounding in decimal digits. A function gives nothing where its result has over 38 of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/base/powers.hpp"
#include "widen/scalar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// No type holds this many units, so a kernel that gives them fails with an overflow.
inline constexpr auto too_many_units = static_cast<Int128>(power_of_ten(max_decimal_precision));

enum class Rounding : std::uint8_t { half_up, half_even, toward_zero, floor, ceiling };

/// Stands for digits * 10^exponent. The digits neither start nor end with a zero, so 0 has none.
struct Digits {
  bool is_negative = false;
  std::string digits{};
  std::int64_t exponent = 0;

  friend bool operator==(const Digits&, const Digits&) = default;
};

/// Reads a number such as `-12.50e3`.
std::optional<Digits> read_digits(std::string_view text);

Digits digits_of(Int128 units, int scale);

/// Gives the shortest digits that read back as this finite number, which are those that Spark rounds.
Digits digits_of(double real, Scalar type = float64);

/// Gives the nearest FLOAT or DOUBLE.
double real_of(const Digits& number, Scalar type = float64);

/// Gives the number in units of 10^-scale. The scale may be negative.
std::optional<Int128> units_of(const Digits& number, std::int64_t scale, Rounding rounding);

std::optional<Int128> rescaled(Int128 units, int from, std::int64_t to, Rounding rounding);

struct Scaled {
  Int128 units = 0;
  int scale = 0;
};

/// Computes `a + b`, `a * b`, `a / b` or `a % b` exactly, and then rounds it to a scale. `b` must not be a zero
/// divisor.
std::optional<Int128> calculate(Scaled a, char sign, Scaled b, int scale, Rounding rounding = Rounding::half_up);

/// Spells a number in a base from 2 to 36, with capital letters.
std::string digits_in_base(std::uint64_t number, int base);

/// Rounds the digits of a FLOAT or a DOUBLE, so that 1.005 becomes 1.01 although its binary value is a little less.
double rounded_real(double real, Scalar type, std::int64_t scale, Rounding rounding);

}}}}  // namespace widen
