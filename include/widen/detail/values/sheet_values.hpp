// What the cells of a workbook stand for. A sheet stores each number, date and time as a double, and only the cell's
// number format tells which it is.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/base/json_escape.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/detail/base/utf8.hpp"
#include "widen/detail/values/date_time.hpp"
#include "widen/detail/values/floating.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class NumberStyle : std::uint8_t { number, date, time, date_and_time, duration };

/// Gives the style of a format that workbooks name only by its number. Those from 27 on are for Asian languages.
constexpr NumberStyle style_of_builtin_format(std::uint64_t id) {
  const auto is_in = [id](std::uint64_t first, std::uint64_t last) { return id >= first && id <= last; };
  if (id == 46 || id == 79) return NumberStyle::duration;
  if (id == 22 || id == 77) return NumberStyle::date_and_time;
  if (is_in(18, 21) || is_in(32, 33) || is_in(45, 47) || is_in(75, 80)) return NumberStyle::time;
  return is_in(14, 17) || is_in(27, 36) || is_in(50, 58) || is_in(71, 81) ? NumberStyle::date : NumberStyle::number;
}

/// Gives the style of a format such as `dd.mm.yyyy` or `#,##0 "days"`, by its first section.
inline NumberStyle style_of_format(std::string_view code) {
  std::string letters;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = lower(code[at]);
    if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      if (c == '[' && !inside.empty() && inside.find_first_not_of("hmsHMS") == std::string_view::npos)
        return NumberStyle::duration;
      at = end;
    } else if (is_among(c, '\\', '_', '*')) {
      ++at;
    } else {
      letters += c;
    }
  }
  const auto has = [&letters](const char* some) { return letters.find_first_of(some) != std::string::npos; };
  // Programs write a unit without quotes too, as in `0.0 m` or `0 days`, where `ss.00` has only fractions of a second.
  if (letters.find_first_of("0#?") < letters.find_first_of("ymdhs")) return NumberStyle::number;
  if (has("hs")) return has("yd") ? NumberStyle::date_and_time : NumberStyle::time;
  return has("ymd") ? NumberStyle::date : NumberStyle::number;
}

/// Gives none unless all of the text is a finite number.
inline std::optional<double> sheet_double(std::string_view text) {
  double value = 0;
  const auto [end, problem] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_read = problem == std::errc() && end == text.data() + text.size() && std::isfinite(value);
  return is_read ? std::optional(value) : std::nullopt;
}

/// Gives how many digits a number has from its first that is not 0 to its last that is not.
inline std::size_t significant_digits(std::string_view number) {
  number = number.substr(0, std::min(number.find('e'), number.find('E')));
  const std::size_t first = number.find_first_not_of("-0.");
  if (first == std::string_view::npos) return 0;
  number = number.substr(first, number.find_last_not_of("0.") + 1 - first);
  return number.size() - (number.find('.') == std::string_view::npos ? 0 : 1);
}

/// Tells whether the text is a number of JSON that has no exponent.
inline bool is_fixed_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  std::size_t at = 0;
  while (at < text.size() && is_digit(text[at])) ++at;
  if (at == 0 || (at > 1 && text[0] == '0')) return false;
  if (at == text.size()) return true;
  const std::string_view fraction = text.substr(at + 1);
  return text[at] == '.' && !fraction.empty() && std::all_of(fraction.begin(), fraction.end(), is_digit);
}

/// Appends a stored number as JSON spells it, or gives false for a text that is no number. Excel stores 9.65 as
/// 9.6500000000000004, which gets the shortest digits of the same double. Digits that no double would print stay.
inline bool append_sheet_number(std::string& out, std::string_view text) {
  constexpr std::size_t safe_digits = 15;
  const bool is_fixed = is_fixed_number(text);
  if (is_fixed && text.find('.') == std::string_view::npos) return out.append(text), true;
  if (is_fixed) text = text.substr(0, text.find_last_not_of('0') + 1);
  if (is_fixed && text.ends_with('.')) text.remove_suffix(1);
  if (is_fixed && text.size() <= safe_digits + 1) return out.append(text), true;
  const std::optional<double> value = sheet_double(text);
  if (!value) return false;
  std::array<char, 64> buffer{};
  const auto printed = [&](auto... how) {
    return std::string_view(buffer.data(),
                            std::to_chars(buffer.data(), buffer.data() + buffer.size(), *value, how...).ptr);
  };
  const std::size_t digits = significant_digits(text);
  const bool is_modest = *value == 0 || (std::abs(*value) >= 1e-15 && std::abs(*value) < 1e15);
  const std::size_t start = out.size();
  out.append(printed(is_modest ? std::chars_format::fixed : std::chars_format::scientific));
  if (!is_fixed || digits <= safe_digits || std::string_view(out).substr(start) == text) return true;
  const auto decimals = static_cast<int>(text.size() - text.find('.') - 1);
  if (text.size() > buffer.size() / 2 || printed(std::chars_format::fixed, decimals) != text)
    out.replace(start, std::string::npos, text);
  return true;
}

/// Gives the microseconds in a fraction of a day. A double has too few digits for the last ones, and spreadsheets keep
/// only milliseconds. So what is that near to a whole millisecond is one.
inline std::int64_t micros_in_fraction(double fraction) {
  constexpr std::int64_t noise = 5;
  const std::int64_t micros = std::llround(fraction * static_cast<double>(micros_per_day));
  const std::int64_t rounded = (micros + 500) / 1000 * 1000;
  return std::abs(micros - rounded) <= noise ? rounded : micros;
}

/// Appends a date or a time in ISO 8601, or a duration as hours, minutes and seconds. It gives false for a number that
/// is none in the workbook's calendar, and so must stay a number.
inline bool append_sheet_time(std::string& out, double serial, NumberStyle style, bool counts_from_1904) {
  constexpr std::int64_t last_day = 2'932'896;  // This is 9999-12-31, from 1970.
  if (serial < 0 || serial > 2 * last_day) return false;
  const double whole = std::floor(serial);
  const std::int64_t micros = static_cast<std::int64_t>(whole) * micros_per_day + micros_in_fraction(serial - whole);
  const std::int64_t day = micros / micros_per_day;
  const bool lacks_a_day =
      day == 0 && (style == NumberStyle::time || (!counts_from_1904 && style != NumberStyle::date));
  if (style == NumberStyle::duration || lacks_a_day) return append_clock(out, static_cast<std::uint64_t>(micros)), true;
  // Excel's first calendar has 1900-01-01 as its day 1, and as its day 60 a February 29 that never was.
  const std::int64_t since_1970 = day - (counts_from_1904 ? 24'107 : day < 60 ? 25'568 : 25'569);
  if (since_1970 > last_day || (!counts_from_1904 && (day == 0 || day == 60))) return false;
  const std::int64_t clock = micros % micros_per_day;
  append_written(out, [&](char* to) {
    return style == NumberStyle::date && clock == 0 ? write_date(to, since_1970)
                                                    : write_timestamp(to, since_1970 * micros_per_day + clock);
  });
  return true;
}

/// Replaces each `_x000D_` and its like, by which a workbook stores what XML cannot hold.
inline std::string_view unescape_sheet_text(std::string_view text, std::string& out) {
  constexpr std::size_t escape_size = 7;
  const auto unit_at = [text](std::size_t at) {
    const bool is_escape = at + escape_size <= text.size() && text.substr(at, 2) == "_x" && text[at + 6] == '_';
    return is_escape ? hex_quad(text.data() + at + 2) : UINT32_MAX;
  };
  std::size_t at = text.find("_x");
  if (at == std::string_view::npos) return text;
  out.assign(text.substr(0, at));
  while (at < text.size()) {
    const std::uint32_t unit = unit_at(at);
    const std::uint32_t low = unit >= 0xD800 && unit < 0xDC00 ? unit_at(at + escape_size) : 0;
    if (low >= 0xDC00 && low <= 0xDFFF) {
      append_utf8(out, 0x10000 + ((unit - 0xD800) << 10U) + (low - 0xDC00));
      at += 2 * escape_size;
    } else if (unit <= 0xFFFF && !is_surrogate(unit)) {
      append_utf8(out, unit);
      at += escape_size;
    } else {
      out += text[at++];
    }
  }
  return out;
}

}}}  // namespace widen
