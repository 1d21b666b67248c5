// Numbers, dates, times and bytes as text.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/base/escape.hpp"
#include "widen/detail/values/date_time.hpp"
#include "widen/detail/values/number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

// Each `write_` function returns the end of its text. It needs `longest_printed` bytes of room, and may write past that
// end.
inline constexpr std::size_t longest_printed = 64;

template <class Write>
void append_written(std::string& out, Write write) {
  std::array<char, longest_printed> text;
  out.append(text.data(), static_cast<std::size_t>(write(text.data()) - text.data()));
}

/// The reverse of `eight_digits`. Each step splits every part in two, with a multiplication in place of a division:
/// 12345678 becomes 1234 5678, then 12 34 56 78, and then 1 2 3 4 5 6 7 8.
WIDEN_INLINE std::uint64_t digits_of(std::uint64_t below_10_to_the_8) {
  const std::uint64_t fours = below_10_to_the_8 / 10'000 | below_10_to_the_8 % 10'000 << 32U;
  const std::uint64_t hundreds = fours * 10'486 >> 20U & 0x0000007F0000007FU;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16U;
  const std::uint64_t tens = twos * 103 >> 10U & 0x000F000F000F000FU;
  return tens | (twos - 10 * tens) << 8U;
}

/// Writes a value of up to eight digits, in a width of 1 to 8.
WIDEN_INLINE char* write_few_digits(char* to, std::uint64_t value, std::size_t width) {
  const std::uint64_t digits = digits_of(value);
  const std::size_t zeros = lowest_bit(digits | std::uint64_t{1} << (64 - 8 * width)) / 8;
  store(to, (digits | 0x3030303030303030U) >> (8 * zeros));
  return to + 8 - zeros;
}

WIDEN_NOINLINE inline char* write_many_digits(char* to, std::uint64_t value, std::size_t width) {
  constexpr std::uint64_t part = 100'000'000;
  if (value < part && width <= 8) return write_few_digits(to, value, std::max<std::size_t>(width, 1));
  return write_few_digits(write_many_digits(to, value / part, std::max<std::size_t>(width, 8) - 8), value % part, 8);
}

/// Writes a number with zeros in front up to `width`, which is at least 1.
WIDEN_INLINE char* write_digits(char* to, std::uint64_t value, std::size_t width = 1) {
  return value < 100'000'000 && width <= 8 ? write_few_digits(to, value, width) : write_many_digits(to, value, width);
}

WIDEN_NOINLINE inline char* write_wide_digits(char* to, UInt128 value, std::size_t width) {
  constexpr std::size_t part = 19;
  if (value <= UINT64_MAX) return write_digits(to, static_cast<std::uint64_t>(value), width);
  to = write_many_digits(to, static_cast<std::uint64_t>(value / power_of_ten(part)), std::max(width, part) - part);
  return write_digits(to, static_cast<std::uint64_t>(value % power_of_ten(part)), part);
}

WIDEN_INLINE char* write_decimal(char* to, Int128 units, std::size_t scale) {
  *to = '-';
  to += units < 0 ? 1 : 0;
  const auto sign = static_cast<UInt128>(units >> 127U);  // A branch on it would mispredict.
  const UInt128 magnitude = (static_cast<UInt128>(units) ^ sign) - sign;
  const UInt128 unit = power_of_ten(static_cast<std::int64_t>(scale));
  if ((magnitude | unit) > UINT64_MAX) {
    to = write_wide_digits(to, magnitude / unit, 1);
    *to = '.';
    return scale == 0 ? to : write_wide_digits(to + 1, magnitude % unit, scale);
  }
  const auto low = static_cast<std::uint64_t>(magnitude);
  if (scale == 0) return write_digits(to, low);
  to = write_digits(to, low / static_cast<std::uint64_t>(unit));
  *to = '.';
  return write_digits(to + 1, low % static_cast<std::uint64_t>(unit), scale);
}

inline void append_digits(std::string& out, std::uint64_t value, std::size_t width = 1) {
  append_written(out, [=](char* to) { return write_many_digits(to, value, width); });
}

inline void append_decimal(std::string& out, Int128 units, std::size_t scale) {
  // No column has a larger scale, but a Decimal of the user's may.
  const std::size_t surplus = scale - std::min<std::size_t>(scale, max_decimal_precision);
  const std::size_t start = out.size();
  append_written(out, [=](char* to) { return write_decimal(to, units, scale - surplus); });
  if (surplus != 0) out.insert(out.find('.', start) + 1, surplus, '0');
}

template <class Float>
char* write_floating(char* to, Float value) {
  if (!std::isfinite(value)) {
    const std::string_view name = std::isnan(value) ? R"("NaN")" : value < 0 ? R"("-Infinity")" : R"("Infinity")";
    return std::copy(name.begin(), name.end(), to);
  }
  // Written out in full, a large value would get the digits of its binary form instead of the shortest ones.
  const bool is_large = std::abs(value) >= static_cast<Float>(sizeof value == sizeof(float) ? 1e7 : 1e15);
  char* const end = is_large ? std::to_chars(to, to + 32, value, std::chars_format::scientific).ptr
                             : std::to_chars(to, to + 32, value).ptr;
  return std::any_of(to, end, [](char c) { return c == '.' || c == 'e'; }) ? end : std::copy_n(".0", 2, end);
}

template <class Float>
void append_floating(std::string& out, Float value) {
  append_written(out, [=](char* to) { return write_floating(to, value); });
}

/// Three numbers below 100, as in `23:59:07`.
WIDEN_INLINE char* write_three_pairs(char* to, std::uint64_t first, std::uint64_t second, std::uint64_t third,
                                     char mark) {
  const std::uint64_t pairs = first | second << 24U | third << 48U;
  const std::uint64_t tens = pairs * 103 >> 10U & 0x000F00000F00000FU;
  const std::uint64_t picture = 0x3030003030003030U | std::uint64_t{static_cast<std::uint8_t>(mark)} * 0x010000010000U;
  store(to, tens | (pairs - 10 * tens) << 8U | picture);
  return to + 8;
}

inline char* write_date(char* to, std::int64_t days) {
  // The calendar repeats every 400 years, and binary formats hold years that `calendar_day` does not.
  constexpr std::int64_t era = 146'097;
  const std::int64_t eras = days > -era && days < era ? 0 : days / era;
  const CalendarDay civil = calendar_day(static_cast<std::int32_t>(days - eras * era));
  const std::int64_t year = civil.year + eras * 400;
  if (year < 0 || year > 9999) *to++ = year < 0 ? '-' : '+';
  const auto digits = static_cast<std::uint64_t>(std::abs(year));
  return write_three_pairs(write_digits(to, digits / 100, 2), digits % 100, civil.month, civil.day, '-');
}

inline char* write_clock(char* to, std::uint64_t micros) {
  const std::uint64_t seconds = micros / micros_per_second;
  if (seconds / 3600 >= 100) to = write_many_digits(to, seconds / 3600 / 100, 1);
  to = write_three_pairs(to, seconds / 3600 % 100, seconds / 60 % 60, seconds % 60, ':');
  *to = '.';
  return micros % micros_per_second == 0 ? to : write_few_digits(to + 1, micros % micros_per_second, 6);
}

inline char* write_timestamp(char* to, std::int64_t micros) {
  const std::int64_t rest = micros % micros_per_day;
  to = write_date(to, micros / micros_per_day - (rest < 0 ? 1 : 0));
  *to = 'T';
  return write_clock(to + 1, static_cast<std::uint64_t>(rest < 0 ? rest + micros_per_day : rest));
}

inline void append_clock(std::string& out, std::uint64_t micros) {
  append_written(out, [=](char* to) { return write_clock(to, micros); });
}

inline void append_timestamp(std::string& out, std::int64_t micros) {
  append_written(out, [=](char* to) { return write_timestamp(to, micros); });
}

/// A timestamp, or without `has_day` a time of day, with all nine digits where it needs them.
inline std::string nanosecond_text(std::int64_t nanos, bool has_day) {
  const std::int64_t rest = (nanos % 1000 + 1000) % 1000;
  const std::int64_t micros = nanos / 1000 - (nanos % 1000 < 0 ? 1 : 0);
  std::string text;
  if (has_day) append_timestamp(text, micros);
  if (!has_day) append_clock(text, static_cast<std::uint64_t>(micros));
  if (rest != 0)
    append_digits(text += micros % micros_per_second == 0 ? ".000000" : "", static_cast<std::uint64_t>(rest), 3);
  return text;
}

inline void append_base64(std::string& out, std::string_view bytes) {
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i)
      group |= std::uint32_t{static_cast<unsigned char>(bytes[at + i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) out += i <= count ? letters[group >> (18 - 6 * i) & 63U] : '=';
  }
}

/// Sixteen bytes as 8-4-4-4-12 digits.
inline std::string uuid_text(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i >= 4 && i <= 10 && i % 2 == 0) text += '-';
    append_hex_byte(text, static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

}}}  // namespace widen
