// Reads a number exactly, in any spelling. The kernels take the plain ones, and tests hold them to this.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/base/powers.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/detail/values/shape.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct NumberForm {
  char point = '.';
  std::string_view thousands{};
  bool bare_exponent = false;  ///< This tells whether `1e5` is a number.
  bool lenient = false;        ///< This is set for declared columns: `007`, `+5`, `5.`, and `3.0` as an integer.
};

/// significand * 10^exponent, with no trailing zero in the significand.
struct Number {
  Shape shape;  ///< It lacks `syntax` and `double_holds`.
  bool negative = false;
  UInt128 significand = 0;  ///< It is not set past 38 digits.
  std::int64_t significant_digits = 0;
  std::int64_t exponent = 0;
  std::string_view magnitude;  ///< The text without its sign and thousands separators; empty if it had no text.
  char point = '.';

  /// Gives the number in units of 10^-scale. The number must fit 38 digits at that scale.
  WIDEN_INLINE Int128 scaled(int scale) const {
    const UInt128 sign = 0 - UInt128{negative};  // A branch on it would mispredict.
    return static_cast<Int128>((significand * power_of_ten(exponent + scale) ^ sign) - sign);
  }

  static std::uint8_t capped(std::int64_t count) {
    return static_cast<std::uint8_t>(std::clamp<std::int64_t>(count, 0, too_many_digits));
  }

  /// Moves the trailing zeros into the exponent.
  WIDEN_INLINE void set_significand(std::uint64_t digits) {
    for (; digits != 0 && digits % 10 == 0; digits /= 10) ++exponent;
    significand = digits;
    // A double's exponent counts the bits, since baseline x86-64 does that slowly. 1233 / 4096 is log10(2).
    const auto halved = static_cast<double>(static_cast<std::int64_t>(digits >> 1U | 1U));
    const std::int64_t estimate = ((std::bit_cast<std::int64_t>(halved) >> 52) - 1021) * 1233 >> 12;
    significant_digits = estimate + (digits >= power_of_ten(estimate) ? 1 : 0);
  }

  /// Completes the shape, whose kind and scale are set.
  WIDEN_INLINE void measure(bool lenient) {
    if (significant_digits == 0) exponent = 0;
    shape.digits = capped(significant_digits + exponent);
    shape.needed_scale = capped(-exponent);
    if (lenient && shape.needed_scale == 0) shape.kind = Kind::integer;
    if (shape.kind != Kind::integer) return;
    shape.range = Range::beyond;
    if (shape.digits >= 20) return;
    // Two's complement reaches one further below zero.
    const UInt128 reach = significand * power_of_ten(exponent) - (negative && shape.digits != 0 ? 1 : 0);
    shape.range = static_cast<Range>(int{reach > INT8_MAX} + int{reach > INT16_MAX} + int{reach > INT32_MAX} +
                                     int{reach > INT64_MAX});
  }
};

/// The number that an integer column, or a DECIMAL of this scale, holds as `units`.
inline Number number_of(Int128 units, int scale, bool lenient) {
  Number number;
  number.negative = units < 0;
  number.significand = number.negative ? 0 - static_cast<UInt128>(units) : static_cast<UInt128>(units);
  number.exponent = -scale;
  for (; number.significand != 0 && number.significand % 10 == 0; number.significand /= 10) ++number.exponent;
  number.significant_digits =
      std::upper_bound(powers_of_ten.begin(), powers_of_ten.end(), number.significand) - powers_of_ten.begin();
  number.shape = {scale == 0 ? Kind::integer : Kind::fraction};
  number.shape.scale = Number::capped(scale);
  number.measure(lenient);
  return number;
}

/// `1,234,567.5` without its separators, or the text as it is unless the groups are right.
inline std::string_view without_thousands(std::string_view text, std::string_view separator, std::string& out) {
  std::size_t at = text.find_first_not_of("0123456789");
  if (at == 0 || at > 3 || text[0] == '0') return text;
  out = text.substr(0, at);
  while (text.substr(at).starts_with(separator)) {
    at += separator.size();
    if (std::min(text.find_first_not_of("0123456789", at), text.size()) != at + 3) return text;
    out += text.substr(at, 3);
    at += 3;
  }
  return out += text.substr(at);
}

class NumberReader {
 public:
  NumberReader(const NumberForm& form, Number& out) : form_(form), out_(out) {}

  /// `text` is not empty. `out.magnitude` may lie in `scratch`.
  WIDEN_INLINE bool read(std::string_view text, std::string& scratch) {
    out_.negative = text[0] == '-';
    text.remove_prefix(out_.negative || (form_.lenient && text[0] == '+') ? 1 : 0);
    if (text.empty()) return false;
    if (!is_digit(text[0]) && text[0] != form_.point) return read_special(text);
    if (!form_.thousands.empty()) text = without_thousands(text, form_.thousands, scratch);
    out_.magnitude = text;
    out_.point = form_.point;
    at_ = text.data();
    end_ = at_ + text.size();

    const std::string_view whole = digits();
    const bool has_point = take(form_.point);
    const std::string_view fraction = has_point ? digits() : std::string_view();
    const bool is_code = (whole.size() > 1 && whole[0] == '0') || (has_point && fraction.empty());
    if ((is_code && !form_.lenient) || whole.size() + fraction.size() == 0) return false;
    out_.shape = {has_point || at_ != end_ ? Kind::fraction : Kind::integer};
    out_.shape.has_exponent = at_ != end_;
    out_.exponent = 0;
    if (at_ != end_ && !read_exponent(has_point)) return false;
    out_.exponent -= static_cast<std::int64_t>(fraction.size());
    out_.shape.scale = Number::capped(-out_.exponent);
    if (whole.size() + fraction.size() < 20) {
      out_.set_significand(wrapped_);
    } else {
      take_long_significand(whole, fraction);
    }
    out_.measure(form_.lenient);
    return true;
  }

 private:
  bool take(char c) {
    if (at_ == end_ || *at_ != c) return false;
    ++at_;
    return true;
  }

  WIDEN_INLINE std::string_view digits() {
    const char* const begin = at_;
    for (; end_ - at_ >= 8; at_ += 8) {
      const std::uint64_t word = load<std::uint64_t>(at_) ^ 0x3030303030303030U;
      if ((((word + 0x7676767676767676U) | word) & 0x8080808080808080U) != 0) break;
      wrapped_ = wrapped_ * 100'000'000 + eight_digits(word);
    }
    for (; at_ != end_ && is_digit(*at_); ++at_) wrapped_ = wrapped_ * 10 + static_cast<std::uint64_t>(*at_ - '0');
    return {begin, static_cast<std::size_t>(at_ - begin)};
  }

  bool read_special(std::string_view text) {
    out_.shape = {Kind::special};
    out_.magnitude = text;
    return text == "Inf" || text == "Infinity" || (text == "NaN" && !out_.negative);
  }

  bool read_exponent(bool has_point) {
    if (!take('e') && !take('E')) return false;
    const bool negative = take('-');
    const bool has_sign = negative || take('+');
    if (at_ == end_ || !(has_sign || has_point || form_.bare_exponent || form_.lenient)) return false;
    constexpr std::int64_t far = std::int64_t{1} << 40U;  // More than any run of zeros can make up for.
    for (; at_ != end_ && is_digit(*at_); ++at_) out_.exponent = std::min(out_.exponent * 10 + (*at_ - '0'), far);
    if (negative) out_.exponent = -out_.exponent;
    return at_ == end_;
  }

  void take_long_significand(std::string_view whole, std::string_view fraction) {
    out_.significand = 0;
    out_.significant_digits = 0;
    std::int64_t zeros = 0;
    for (const std::string_view part : {whole, fraction}) {
      for (const char digit : part) {
        if (digit == '0') {
          zeros += out_.significant_digits == 0 ? 0 : 1;
          continue;
        }
        out_.significant_digits += zeros + 1;
        if (out_.significant_digits < too_many_digits) {
          out_.significand = out_.significand * power_of_ten(zeros + 1) + static_cast<unsigned>(digit - '0');
        }
        zeros = 0;
      }
    }
    out_.exponent += zeros;
  }

  const NumberForm& form_;
  Number& out_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::uint64_t wrapped_ = 0;  ///< All digits so far; right while they are fewer than 20.
};

WIDEN_INLINE bool read_number(std::string_view text, const NumberForm& form, Number& out, std::string& scratch) {
  return NumberReader(form, out).read(text, scratch);
}

}}}  // namespace widen
