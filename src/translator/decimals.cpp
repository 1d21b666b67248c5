#include "translator/decimals.hpp"

#include <fast_float/fast_float.h>
#include <openssl/bn.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <new>

#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

constexpr UInt128 magnitude_of(Int128 number) {
  return number < 0 ? 0 - static_cast<UInt128>(number) : static_cast<UInt128>(number);
}

/// Rounds kept + rest / whole, where the rest is less than the whole.
std::optional<Int128> rounded(bool is_negative, UInt128 kept, UInt128 rest, UInt128 whole, Rounding rounding) {
  const bool is_tie = rest == whole - rest;
  const bool goes_away = rounding == Rounding::half_up ? rest >= whole - rest
                         : rounding == Rounding::half_even
                             ? rest > whole - rest || (is_tie && kept % 2 == 1)
                             : rest != 0 && rounding == (is_negative ? Rounding::floor : Rounding::ceiling);
  kept += goes_away ? 1 : 0;
  if (kept >= power_of_ten(max_decimal_precision)) return std::nullopt;
  return is_negative ? -static_cast<Int128>(kept) : static_cast<Int128>(kept);
}

std::optional<Int128> times_power_of_ten(Int128 units, std::int64_t exponent) {
  Int128 product = 0;
  if (units == 0) return 0;
  if (exponent > max_decimal_precision ||
      __builtin_mul_overflow(units, static_cast<Int128>(power_of_ten(exponent)), &product))
    return std::nullopt;
  return product;
}

struct BigNumberDeleter {
  void operator()(BIGNUM* number) const { BN_free(number); }
  void operator()(BN_CTX* context) const { BN_CTX_free(context); }
  void operator()(char* text) const { OPENSSL_free(text); }
};
using BigNumber = std::unique_ptr<BIGNUM, BigNumberDeleter>;

/// With a divisor that is not zero, OpenSSL's arithmetic fails only for want of memory.
void expect_memory(bool is_done) {
  if (!is_done) throw std::bad_alloc();
}

BigNumber big_number(Int128 units, int zeros) {
  std::string text;
  append_decimal(text, units, 0);
  BIGNUM* number = nullptr;
  expect_memory(BN_dec2bn(&number, text.append(static_cast<std::size_t>(zeros), '0').c_str()) != 0);
  return BigNumber(number);
}

/// This is for operands or results that 128 bits cannot hold. A quotient is cut off.
Digits calculate_widely(const BigNumber& a, char sign, const BigNumber& b, int scale) {
  const std::unique_ptr<BN_CTX, BigNumberDeleter> context(BN_CTX_new());
  const BigNumber result(BN_new());
  expect_memory(context && result);
  expect_memory(0 != (sign == '+'   ? BN_add(result.get(), a.get(), b.get())
                      : sign == '*' ? BN_mul(result.get(), a.get(), b.get(), context.get())
                      : sign == '/' ? BN_div(result.get(), nullptr, a.get(), b.get(), context.get())
                                    : BN_div(nullptr, result.get(), a.get(), b.get(), context.get())));
  const std::unique_ptr<char, BigNumberDeleter> text(BN_bn2dec(result.get()));
  expect_memory(text != nullptr);
  return read_digits(text.get() + ("e" + std::to_string(-scale))).value_or(Digits());
}

}  // namespace

std::optional<Digits> read_digits(std::string_view text) {
  const auto take_sign = [&text] {
    const bool is_minus = text.starts_with('-');
    if (is_minus || text.starts_with('+')) text.remove_prefix(1);
    return is_minus;
  };
  Digits number{take_sign()};
  for (bool has_point = false; !text.empty() && (is_digit(text[0]) || (text[0] == '.' && !has_point));
       text.remove_prefix(1)) {
    if (text[0] != '.') number.digits += text[0];
    number.exponent -= has_point ? 1 : 0;
    has_point = has_point || text[0] == '.';
  }
  if (number.digits.empty()) return std::nullopt;
  if (!text.empty()) {
    if (lower(text[0]) != 'e') return std::nullopt;
    text.remove_prefix(1);
    const bool is_minus = take_sign();
    if (text.empty() || !std::all_of(text.begin(), text.end(), is_digit)) return std::nullopt;
    std::int64_t exponent = 0;
    for (const char digit : text) exponent = std::min<std::int64_t>(exponent * 10 + (digit - '0'), INT32_MAX);
    number.exponent += is_minus ? -exponent : exponent;
  }
  for (; number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  if (number.digits.empty()) number.exponent = 0;
  return number;
}

Digits digits_of(Int128 units, int scale) {
  std::string text;
  append_decimal(text, units, static_cast<std::size_t>(scale));
  return read_digits(text).value_or(Digits());
}

Digits digits_of(double real, Scalar type) {
  std::array<char, longest_printed> room{};
  char* const last = room.data() + room.size();
  char* const end = type == float32
                        ? std::to_chars(room.data(), last, static_cast<float>(real), std::chars_format::scientific).ptr
                        : std::to_chars(room.data(), last, real, std::chars_format::scientific).ptr;
  return read_digits({room.data(), end}).value_or(Digits());
}

double real_of(const Digits& number, Scalar type) {
  const std::string text = (number.is_negative ? "-0" : "0") + number.digits + "e" + std::to_string(number.exponent);
  // The text is a number. One that is out of range gives infinity or zero, as it does in Spark.
  float narrow = 0;
  double wide = 0;
  if (type == float32) fast_float::from_chars(text.data(), text.data() + text.size(), narrow);
  if (type != float32) fast_float::from_chars(text.data(), text.data() + text.size(), wide);
  return type == float32 ? static_cast<double>(narrow) : wide;
}

std::optional<Int128> units_of(const Digits& number, std::int64_t scale, Rounding rounding) {
  const auto size = static_cast<std::int64_t>(number.digits.size());
  const std::int64_t count = size == 0 ? 0 : size + number.exponent + scale;
  if (count > max_decimal_precision) return std::nullopt;
  const auto digit = [&](std::int64_t at) {
    return at >= 0 && at < size ? static_cast<unsigned>(number.digits[static_cast<std::size_t>(at)] - '0') : 0U;
  };
  UInt128 kept = 0;
  for (std::int64_t at = 0; at < count; ++at) kept = kept * 10 + digit(at);
  // Of the digits behind the next one, it only matters whether there are any.
  return rounded(number.is_negative, kept, 10 * digit(count) + (size > count + 1 ? 1 : 0), 100, rounding);
}

std::optional<Int128> rescaled(Int128 units, int from, std::int64_t to, Rounding rounding) {
  if (to >= from) return times_power_of_ten(units, to - from);
  if (from - to > max_decimal_precision) return units_of(digits_of(units, from), to, rounding);
  const UInt128 unit = power_of_ten(from - to);
  return rounded(units < 0, magnitude_of(units) / unit, magnitude_of(units) % unit, unit, rounding);
}

std::optional<Int128> calculate(Scaled a, char sign, Scaled b, int scale, Rounding rounding) {
  // Zeros behind the operands make this an operation on integers. A quotient gets one more digit than is kept.
  const int exact_scale = sign == '*' ? a.scale + b.scale : sign == '/' ? scale + 1 : std::max(a.scale, b.scale);
  const int shift = sign == '*' ? 0 : sign == '/' ? exact_scale - a.scale + b.scale : b.scale - a.scale;
  const std::optional<Int128> x = times_power_of_ten(a.units, std::max(shift, 0));
  const std::optional<Int128> y = times_power_of_ten(b.units, std::max(-shift, 0));
  Int128 exact = 0;
  if (x && y && (sign == '/' || sign == '%'))
    return rescaled(sign == '/' ? *x / *y : *x % *y, exact_scale, scale, rounding);
  if (x && y && !(sign == '+' ? __builtin_add_overflow(*x, *y, &exact) : __builtin_mul_overflow(*x, *y, &exact)) &&
      magnitude_of(exact) < power_of_ten(max_decimal_precision) && exact_scale <= max_decimal_precision)
    return rescaled(exact, exact_scale, scale, rounding);
  return units_of(calculate_widely(big_number(a.units, std::max(shift, 0)), sign,
                                   big_number(b.units, std::max(-shift, 0)), exact_scale),
                  scale, rounding);
}

std::string digits_in_base(std::uint64_t number, int base) {
  std::array<char, 64> room{};
  return in_capitals({room.data(), std::to_chars(room.data(), room.data() + room.size(), number, base).ptr});
}

double rounded_real(double real, Scalar type, std::int64_t scale, Rounding rounding) {
  if (!std::isfinite(real)) return real;
  // Spark takes the digits of a FLOAT from the DOUBLE that holds it.
  const Digits number = digits_of(real);
  if (-number.exponent <= scale) return real + 0.0;
  Digits result = digits_of(units_of(number, scale, rounding).value_or(0), 0);
  result.exponent -= scale;
  return real_of(result, type);
}

}}}}  // namespace widen
