// Dates and timestamps in ISO 8601.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/base/text.hpp"
#include "widen/detail/values/shape.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::int64_t micros_per_second = 1'000'000;
inline constexpr std::int64_t seconds_per_day = 86'400;
inline constexpr std::int64_t micros_per_day = seconds_per_day * micros_per_second;

constexpr std::int64_t floor_divided(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

struct DateTime {
  Kind kind = Kind::text;  ///< `text` if it is no date or time.
  std::int32_t days = 0;
  std::int32_t second_of_day = 0;
  std::int32_t micros = 0;
  std::int32_t offset = 0;  ///< Seconds ahead of UTC.

  std::int64_t local_seconds() const { return days * seconds_per_day + second_of_day; }
  std::int64_t local_micros() const { return local_seconds() * micros_per_second + micros; }
  std::int64_t utc_micros() const { return local_micros() - offset * micros_per_second; }

  /// The years 1 to 9999, which every engine reads.
  bool is_in_range() const {
    const std::int64_t seconds = local_seconds() - offset;
    return seconds >= -719'162 * seconds_per_day && seconds < 2'932'897 * seconds_per_day;
  }
};

WIDEN_INLINE bool is_calendar_day(unsigned year, unsigned month, unsigned day) {
  static constexpr std::array<std::uint8_t, 12> lengths{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (year == 0 || month - 1 >= lengths.size()) return false;
  return day - 1 < lengths[month - 1] ||
         (month == 2 && day == 29 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/// Counts years from March, so that a leap day is the last of its year.
WIDEN_INLINE std::int32_t days_since_1970(unsigned year, unsigned month, unsigned day) {
  static constexpr std::array<std::uint16_t, 16> since_march{0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275};
  const unsigned years = year - (month < 3 ? 1 : 0);
  const unsigned centuries = years / 100;
  const unsigned days = years * 1461 / 4 - centuries + centuries / 4 + since_march[month % 16] + day;
  return static_cast<std::int32_t>(days - 719'469);
}

struct CalendarDay {
  std::int32_t year = 0;
  unsigned month = 0;
  unsigned day = 0;
};

/// Undoes `days_since_1970`, for a day from the year -400 to the year 1,000,000.
WIDEN_INLINE CalendarDay calendar_day(std::int32_t days) {
  // The count starts on 1 March of the year -400. In quarters of a day, a century and a year each have a fixed length.
  const std::uint32_t quarters = 4 * static_cast<std::uint32_t>(days + 719'468 + 146'097) + 3;
  const std::uint32_t in_century = quarters % 146'097 | 3U;
  const std::uint32_t since_march = in_century % 1461 / 4;
  // From March on, each five months have 153 days.
  const std::uint32_t months = (5 * since_march + 2) / 153;
  const std::uint32_t years = quarters / 146'097 * 100 + in_century / 1461 + (months >= 10 ? 1 : 0);
  return {static_cast<std::int32_t>(years) - 400, months >= 10 ? months - 9 : months + 3,
          since_march - (153 * months + 2) / 5 + 1};
}

/// Gives the number that two digits spell, or 100 if either byte is no digit.
WIDEN_INLINE unsigned two_digits(const char* text) {
  const auto tens = static_cast<unsigned>(text[0] - '0');
  const auto ones = static_cast<unsigned>(text[1] - '0');
  return tens < 10 && ones < 10 ? tens * 10 + ones : 100;
}

/// `Z`, `+02`, `+0200` or `+02:00`, in seconds.
inline std::optional<std::int32_t> read_zone(std::string_view text) {
  if (text == "Z") return 0;
  const bool has_minutes = text.size() == 5 || (text.size() == 6 && text[3] == ':');
  if ((text.size() != 3 && !has_minutes) || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const unsigned minutes = has_minutes ? two_digits(&text[text.size() - 2]) : 0;
  const auto seconds = static_cast<std::int32_t>(two_digits(&text[1]) * 3600 + minutes * 60);
  if (minutes > 59 || seconds > 18 * 3600) return std::nullopt;
  return text[0] == '-' ? -seconds : seconds;
}

/// Takes the digits at the front of `text` as a fraction of a second. It gives none if microseconds cannot hold it.
inline std::optional<std::int32_t> take_micros(std::string_view& text) {
  std::int32_t micros = 0;
  std::size_t count = 0;
  for (std::int32_t unit = 100'000; count < text.size() && is_digit(text[count]); ++count, unit /= 10) {
    if (unit == 0 && text[count] != '0') return std::nullopt;
    micros += unit * (text[count] - '0');
  }
  text.remove_prefix(count);
  return count == 0 ? std::nullopt : std::optional(micros);
}

/// Gives the text without the digits of a time that microseconds cannot hold. The result may lie in `out`.
inline std::string_view cut_to_microseconds(std::string_view text, std::string& out) {
  constexpr std::size_t kept = 7;
  const std::size_t point = text.find_first_of(".,", text.find(':'));
  if (point == std::string_view::npos) return text;
  const std::size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
  if (end - point <= kept) return text;
  return out.assign(text).replace(point + kept, end - point - kept, end - point - kept, '0');
}

/// Adds what may follow the minutes or seconds.
inline DateTime with_fraction_and_zone(DateTime date_time, std::string_view rest, bool has_seconds) {
  if (has_seconds && rest[0] == '.') {
    rest.remove_prefix(1);
    const std::optional<std::int32_t> micros = take_micros(rest);
    if (!micros) return {};
    date_time.micros = *micros;
    if (rest.empty()) return date_time;
  }
  const std::optional<std::int32_t> offset = read_zone(rest);
  date_time.kind = Kind::zoned_time;
  date_time.offset = offset.value_or(0);
  return offset && date_time.is_in_range() ? date_time : DateTime{};
}

/// Eight bytes against a picture in which `0` stands for any digit. `2025-03-` XOR `0000-00-` leaves 2 0 2 5 0 0 3 0.
/// Adding `room` sets the top bit of a byte that is too large: 0x76 allows up to 9, and 0x7F, under a hyphen, only 0.
class DigitWord {
 public:
  WIDEN_INLINE DigitWord(const char* text, std::uint64_t picture, std::uint64_t room)
      : digits_(load<std::uint64_t>(text) ^ picture), faults_(((digits_ + room) | digits_) & 0x8080808080808080U) {}

  bool matches() const { return faults_ == 0; }
  /// The two digits that start at a byte.
  WIDEN_INLINE unsigned pair(unsigned byte) const { return (digits_ * 10 + (digits_ >> 8U)) >> (8 * byte) & 0xFFU; }

 private:
  std::uint64_t digits_;
  std::uint64_t faults_;
};

/// The ten bytes at `at`, if they are a day.
WIDEN_INLINE bool read_iso_day(const char* at, std::int32_t& days) {
  const DigitWord head(at, load<std::uint64_t>("0000-00-"), 0x7F76767F76767676U);
  const DigitWord tail(at + 2, load<std::uint64_t>("00-00-00"), 0x76767F76767F7676U);
  const unsigned year = head.pair(0) * 100 + tail.pair(0);
  days = days_since_1970(year, tail.pair(3), tail.pair(6));
  return head.matches() && tail.matches() && is_calendar_day(year, tail.pair(3), tail.pair(6));
}

/// The eight bytes at `at`, if they are `HH:mm:ss`.
WIDEN_INLINE bool read_iso_clock(const char* at, std::int32_t& second) {
  const DigitWord time(at, load<std::uint64_t>("00:00:00"), 0x767A7F767A7F7676U);
  second = static_cast<std::int32_t>(time.pair(0) * 3600 + time.pair(3) * 60 + time.pair(6));
  return time.matches() && time.pair(0) < 24;
}

/// `text` has at least 16 bytes.
inline DateTime read_iso_time(std::string_view text) {
  DateTime date_time{Kind::local_time};
  if ((text[10] != 'T' && text[10] != ' ') || !read_iso_day(text.data(), date_time.days)) return {};
  const bool has_seconds = text.size() >= 19 && text[16] == ':';
  std::array<char, 8> clock{'0', '0', ':', '0', '0', ':', '0', '0'};
  if (!has_seconds) std::memcpy(clock.data(), text.data() + 11, 5);
  if (!read_iso_clock(has_seconds ? text.data() + 11 : clock.data(), date_time.second_of_day)) return {};
  text.remove_prefix(has_seconds ? 19 : 16);
  return text.empty() ? date_time : with_fraction_and_zone(date_time, text, has_seconds);
}

WIDEN_INLINE DateTime read_iso(std::string_view text) {
  if (text.size() != 10) return text.size() < 16 ? DateTime{} : read_iso_time(text);
  DateTime date_time{Kind::date};
  return read_iso_day(text.data(), date_time.days) ? date_time : DateTime{};
}

}}}  // namespace widen
