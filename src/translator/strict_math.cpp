#include "translator/strict_math.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// A constant in two parts has more digits than a double. Products of the first part, which ends in zeros, are exact.
struct TwoParts {
  double high;
  double low;
};

constexpr TwoParts ln_2{6.93147180369123816490e-01, 1.90821492927058770002e-10};

template <std::size_t Size>
double polynomial(double x, const std::array<double, Size>& coefficients) {
  double sum = coefficients.back();
  for (std::size_t i = Size - 1; i-- != 0;) sum = coefficients[i] + x * sum;
  return sum;
}

/// With this c, e^r is 1 + r + r * c / (2 - c), for a small r.
double exp_correction(double r) {
  constexpr std::array terms{1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
                             -1.65339022054652515390e-06, 4.13813679705723846039e-08};
  return r - r * r * polynomial(r * r, terms);
}

std::uint32_t upper_bits(double x) { return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(x) >> 32U); }
double upper_half(double x) { return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) >> 32U << 32U); }

/// Stands for mantissa * 2^exponent, with a mantissa from 1 to 2. Its first 20 bits behind the point choose the
/// formula.
struct Binary {
  explicit Binary(double x)
      : exponent(std::ilogb(x)), mantissa(std::scalbn(x, -exponent)), first_bits(upper_bits(mantissa) & 0xFFFFFU) {}

  void halve_mantissa() {
    mantissa /= 2;
    ++exponent;
  }

  int exponent;
  double mantissa;
  std::uint32_t first_bits;
};

/// The logarithm of the mantissa m is that of a centre, 1 or 1.5, plus a series in s = (m - centre) / (m + centre).
TwoParts precise_log2(double x) {
  constexpr std::array terms{5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01,
                             2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01};
  constexpr double factor = 9.61796693925975554329e-01;  // This is 2 / (3 ln 2).
  constexpr TwoParts factor_parts{9.61796700954437255859e-01, -7.02846165095275826516e-09};
  Binary number(x);
  const bool is_in_middle = number.first_bits > 0x3988E && number.first_bits < 0xBB67A;
  if (number.first_bits >= 0xBB67A) number.halve_mantissa();
  const double centre = is_in_middle ? 1.5 : 1;
  const TwoParts of_centre =
      is_in_middle ? TwoParts{5.84962487220764160156e-01, 1.35003920212974897128e-08} : TwoParts{0, 0};
  const double difference = number.mantissa - centre;
  const double inverse = 1 / (number.mantissa + centre);
  const double s = difference * inverse;
  const double s_high = upper_half(s);
  const std::uint64_t sum_bits =
      (upper_bits(number.mantissa) >> 1U | 0x20000000U) + (is_in_middle ? 0xC0000U : 0x80000U);
  const auto sum_high = std::bit_cast<double>(sum_bits << 32U);
  const double s_low = inverse * (difference - s_high * sum_high - s_high * (number.mantissa - (sum_high - centre)));
  const double tail = s * s * (s * s) * polynomial(s * s, terms) + s_low * (s_high + s);
  const double series_high = upper_half(3 + s_high * s_high + tail);
  const double series_low = tail - (series_high - 3 - s_high * s_high);
  const TwoParts product{s_high * series_high, s_low * series_high + series_low * s};
  const double product_high = upper_half(product.high + product.low);
  const double high = factor_parts.high * product_high;
  const double low =
      factor_parts.low * product_high + (product.low - (product_high - product.high)) * factor + of_centre.low;
  const double whole = upper_half(high + low + of_centre.high + number.exponent);
  return {whole, low - (whole - number.exponent - of_centre.high - high)};
}

double power_of_two(TwoParts exponent) {
  constexpr TwoParts ln_2_parts{6.93147182464599609375e-01, -1.90465429995776804525e-09};
  const double whole =
      upper_bits(std::abs(exponent.high + exponent.low)) > 0x3FE00000 ? std::round(exponent.high + exponent.low) : 0;
  const double high = exponent.high - whole;
  const double rest = upper_half(exponent.low + high);
  const TwoParts natural{rest * ln_2_parts.high,
                         (exponent.low - (rest - high)) * std::numbers::ln2 + rest * ln_2_parts.low};
  const double r = natural.high + natural.low;
  const double lost = natural.low - (r - natural.high);
  const double c = exp_correction(r);
  return std::scalbn(1 - (r * c / (c - 2) - (lost + r * lost) - r), static_cast<int>(whole));
}

}  // namespace

double strict_exp(double x) {
  if (!(std::abs(x) < 746)) return std::exp(x);
  const std::uint32_t size = upper_bits(std::abs(x));
  if (size < 0x3E300000) return 1 + x;
  if (size <= 0x3FD62E42) return 1 - (x * exp_correction(x) / (exp_correction(x) - 2) - x);
  const double doublings =
      size < 0x3FF0A2B2 ? std::copysign(1, x) : std::trunc(std::numbers::log2e * x + std::copysign(0.5, x));
  const TwoParts rest{x - doublings * ln_2.high, doublings * ln_2.low};
  const double r = rest.high - rest.low;
  const double c = exp_correction(r);
  return std::scalbn(1 - (rest.low - r * c / (2 - c) - rest.high), static_cast<int>(doublings));
}

double strict_log(double x) {
  constexpr std::array odd_terms{6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01,
                                 1.479819860511658591e-01};
  constexpr std::array even_terms{3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01};
  if (!(x > 0) || std::isinf(x)) return std::log(x);
  Binary number(x);
  if (number.first_bits >= 0x6A09C) number.halve_mantissa();
  const double f = number.mantissa - 1;
  const TwoParts whole{number.exponent * ln_2.high, number.exponent * ln_2.low};
  if (((number.first_bits + 2) & 0xFFFFFU) < 3) return whole.high - (f * f * (0.5 - 1.0 / 3 * f) - whole.low - f);
  const double s = f / (2 + f);
  const double fourth = s * s * (s * s);
  const double series = s * s * polynomial(fourth, odd_terms) + fourth * polynomial(fourth, even_terms);
  if (number.first_bits < 0x6147A || number.first_bits > 0x6B851)
    return whole.high - (s * (f - series) - whole.low - f);
  const double half_square = 0.5 * f * f;
  return whole.high - (half_square - (s * (half_square + series) + whole.low) - f);
}

double strict_log10(double x) {
  constexpr TwoParts log_2{3.01029995663611771306e-01, 3.69423907715893078616e-13};
  if (!(x > 0) || std::isinf(x)) return std::log10(x);
  Binary number(x);
  if (number.exponent < 0) number.halve_mantissa();
  return number.exponent * log_2.low + std::numbers::log10e * strict_log(number.mantissa) +
         number.exponent * log_2.high;
}

double strict_pow(double base, double exponent) {
  // C gives 1 for these, and Java does not.
  if (std::abs(base) == 1 && !std::isfinite(exponent)) return std::nan("");
  if (exponent == 2 || exponent == -1) return exponent == 2 ? base * base : 1 / base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  // The two agree on signs, and wherever there is nothing to approximate.
  const double exact = std::pow(base, exponent);
  if (!std::isnormal(exact) || !std::isnormal(base) || exponent == 1 || !(std::abs(exponent) <= 0x1p31)) return exact;
  const TwoParts logarithm = precise_log2(std::abs(base));
  const double high = upper_half(exponent);
  return std::copysign(
      power_of_two({high * logarithm.high, (exponent - high) * logarithm.high + exponent * logarithm.low}), exact);
}

}}}}  // namespace widen
