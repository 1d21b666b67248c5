// Numbers, dates, times and bytes as text.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/base/escape.hpp"
#include "widen/values/date_time.hpp"
#include "widen/values/number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// With zeros in front up to `width`.
inline void append_digits(std::string& out, std::uint64_t value, std::size_t width = 0) {
  std::array<char, 20> digits{};
  const auto size = static_cast<std::size_t>(std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
  if (size < width) out.append(width - size, '0');
  out.append(digits.data(), size);
}

inline void append_decimal(std::string& out, Int128 units, std::size_t scale) {
  constexpr std::size_t part = 19;
  if (units < 0) out += '-';
  const auto magnitude = static_cast<UInt128>(units < 0 ? -units : units);
  if (magnitude <= UINT64_MAX) {
    append_digits(out, static_cast<std::uint64_t>(magnitude), scale + 1);
  } else {
    append_digits(out, static_cast<std::uint64_t>(magnitude / power_of_ten(part)), std::max(scale + 1, part) - part);
    append_digits(out, static_cast<std::uint64_t>(magnitude % power_of_ten(part)), part);
  }
  if (scale != 0) out.insert(out.end() - static_cast<std::ptrdiff_t>(scale), '.');
}

template <class Float>
void append_floating(std::string& out, Float value) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? R"("NaN")" : value < 0 ? R"("-Infinity")" : R"("Infinity")";
    return;
  }
  // Written out in full, a large value would get the digits of its binary form instead of the shortest ones.
  const bool is_large = std::abs(value) >= static_cast<Float>(sizeof value == sizeof(float) ? 1e7 : 1e15);
  std::array<char, 32> digits{};
  const char* const end = is_large
                              ? std::to_chars(digits.begin(), digits.end(), value, std::chars_format::scientific).ptr
                              : std::to_chars(digits.begin(), digits.end(), value).ptr;
  const std::string_view text(digits.data(), static_cast<std::size_t>(end - digits.data()));
  out += text;
  if (text.find_first_of(".e") == std::string_view::npos) out += ".0";
}

inline void append_date(std::string& out, std::int64_t days) {
  // The calendar repeats every 400 years, and binary formats hold years that std::chrono::year does not.
  constexpr std::int64_t era = 146'097;
  const std::chrono::year_month_day civil{std::chrono::sys_days(std::chrono::days(days % era))};
  const std::int64_t year = static_cast<int>(civil.year()) + days / era * 400;
  if (year < 0 || year > 9999) out += year < 0 ? '-' : '+';
  append_digits(out, static_cast<std::uint64_t>(std::abs(year)), 4);
  append_digits(out += '-', static_cast<unsigned>(civil.month()), 2);
  append_digits(out += '-', static_cast<unsigned>(civil.day()), 2);
}

inline void append_clock(std::string& out, std::uint64_t micros) {
  const std::uint64_t seconds = micros / micros_per_second;
  append_digits(out, seconds / 3600, 2);
  append_digits(out += ':', seconds / 60 % 60, 2);
  append_digits(out += ':', seconds % 60, 2);
  if (micros % micros_per_second != 0) append_digits(out += '.', micros % micros_per_second, 6);
}

inline void append_timestamp(std::string& out, std::int64_t micros) {
  const std::int64_t rest = micros % micros_per_day;
  append_date(out, micros / micros_per_day - (rest < 0 ? 1 : 0));
  append_clock(out += 'T', static_cast<std::uint64_t>(rest < 0 ? rest + micros_per_day : rest));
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
