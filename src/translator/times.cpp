#include "translator/times.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include "io/storage.hpp"
#include "translator/value.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// The calendar repeats after 400 years, which lets the core's functions serve any year.
constexpr std::int64_t days_per_era = 146'097;

/// Reads the numbers of a date or a time from the front of a text. After a failure it takes nothing more.
struct TimeText {
  std::string_view rest;
  bool is_good = true;

  bool take(std::string_view marks) {
    const bool is_there = is_good && !rest.empty() && marks.find(rest[0]) != std::string_view::npos;
    rest.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  std::int64_t number(std::size_t least, std::size_t most) {
    std::int64_t value = 0;
    std::size_t count = 0;
    for (; count < std::min(most, rest.size()) && is_digit(rest[count]); ++count)
      value = value * 10 + (rest[count] - '0');
    is_good = is_good && count >= least;
    rest.remove_prefix(count);
    return value;
  }

  /// `is_whole` tells whether the day was there.
  std::optional<std::int64_t> date(std::size_t year_digits, bool& is_whole) {
    const bool is_negative = !take("+") && take("-");
    Civil civil{(is_negative ? -1 : 1) * number(4, year_digits)};
    if (take("-")) civil.month = number(1, 2);
    is_whole = take("-");
    if (is_whole) civil.day = number(1, 2);
    return is_good ? days_if_valid(civil) : std::nullopt;
  }

  /// It leaves a zone in the rest, and fails if anything else is left.
  std::int64_t clock() {
    std::array<std::int64_t, 3> parts{number(1, 2)};
    std::size_t count = 1;
    for (; count < parts.size() && take(":"); ++count) parts[count] = number(1, 2);
    std::int64_t micros = 0;
    if (count == parts.size() && take(".")) {
      for (std::int64_t unit = 100'000; !rest.empty() && is_digit(rest[0]); unit /= 10) micros += unit * number(1, 1);
    }
    is_good = is_good && parts[0] < 24 && parts[1] < 60 && parts[2] < 60 && (count == parts.size() || rest.empty());
    return (parts[0] * 3600 + parts[1] * 60 + parts[2]) * micros_per_second + micros;
  }
};

std::optional<std::int64_t> read_offset(std::string_view text) {
  TimeText in{text};
  if (!in.take("+-")) return std::nullopt;
  const bool has_colons = text.find(':') != std::string_view::npos;
  const std::int64_t hours = in.number(has_colons || text.size() == 2 ? 1 : 2, 2);
  const auto next = [&](std::size_t least) {
    return in.rest.empty() || (has_colons && !in.take(":")) ? 0 : in.number(least, 2);
  };
  const std::int64_t minutes = next(has_colons ? 1 : 2);
  const std::int64_t seconds = next(2);
  const std::int64_t total = hours * 3600 + minutes * 60 + seconds;
  if (!in.is_good || !in.rest.empty() || minutes > 59 || seconds > 59 || total > std::int64_t{18} * 3600)
    return std::nullopt;
  return text[0] == '-' ? -total : total;
}

}  // namespace

Civil civil_of(std::int64_t days) {
  const CalendarDay day = calendar_day(static_cast<std::int32_t>(floor_remainder(days, days_per_era)));
  return {day.year + 400 * floor_divided(days, days_per_era), day.month, day.day};
}

std::int64_t days_of(Civil civil) {
  const std::int64_t year = civil.year + floor_divided(civil.month - 1, 12);
  const auto month = static_cast<unsigned>(floor_remainder(civil.month - 1, 12) + 1);
  const std::int64_t first = days_since_1970(static_cast<unsigned>(floor_remainder(year, 400) + 400), month, 1);
  return first + (floor_divided(year, 400) - 1) * days_per_era + civil.day - 1;
}

std::optional<std::int64_t> days_if_valid(Civil civil) {
  const std::int64_t days = days_of(civil);
  const Civil found = civil_of(days);
  return found.month == civil.month && found.day == civil.day && fits(days, date) ? std::optional(days) : std::nullopt;
}

std::int64_t months_later(std::int64_t days, std::int64_t months) {
  const Civil civil = civil_of(days);
  return std::min(days_of({civil.year, civil.month + months, civil.day}),
                  days_of({civil.year, civil.month + months + 1, 0}));
}

Int128 months_later(std::int64_t count, std::int64_t per_day, std::int64_t months) {
  return Int128{months_later(floor_divided(count, per_day), months)} * per_day + floor_remainder(count, per_day);
}

std::optional<Zone> Zone::named(std::string_view name) {
  Zone zone;
  if (name == "Z" || name == "UT" || name == "UTC" || name == "GMT") return zone;
  const std::size_t sign = name.find_first_of("+-");
  if (const std::string_view prefix = name.substr(0, sign);
      prefix.empty() || prefix == "UT" || prefix == "UTC" || prefix == "GMT") {
    const std::optional<std::int64_t> offset = read_offset(name.substr(prefix.size()));
    zone.seconds_ahead_ = offset.value_or(0);
    return offset ? std::optional(zone) : std::nullopt;
  }
  const icu::UnicodeString id = icu::UnicodeString::fromUTF8(name);
  icu::UnicodeString canonical;
  UBool is_known = 0;
  UErrorCode status = U_ZERO_ERROR;
  icu::TimeZone::getCanonicalID(id, canonical, is_known, status);
  if (U_FAILURE(status) != 0 || is_known == 0) return std::nullopt;
  zone.rules_ = std::dynamic_pointer_cast<const icu::BasicTimeZone>(
      std::shared_ptr<const icu::TimeZone>(icu::TimeZone::createTimeZone(id)));
  return zone.rules_ ? std::optional(zone) : std::nullopt;
}

Result<std::int64_t> Zone::to_local(std::int64_t instant) const { return shifted(instant, false); }

Result<std::int64_t> Zone::to_instant(std::int64_t local) const { return shifted(local, true); }

Result<std::int64_t> Zone::shifted(std::int64_t micros, bool is_local) const {
  std::int32_t standard = 0;
  std::int32_t summer = 0;
  UErrorCode status = U_ZERO_ERROR;
  const auto millis = static_cast<double>(floor_divided(micros, 1000));
  if (rules_ && is_local)
    rules_->getOffsetFromLocal(millis, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_FORMER, standard, summer, status);
  if (rules_ && !is_local) rules_->getOffset(millis, 0, standard, summer, status);
  const Int128 ahead = Int128{seconds_ahead_} * micros_per_second + Int128{standard + summer} * 1000;
  const Int128 result = is_local ? micros - ahead : micros + ahead;
  if (U_FAILURE(status) != 0 || !fits(result, timestamp))
    return invalid_argument("A time is out of the range of its zone", "Leave its row out");
  return static_cast<std::int64_t>(result);
}

std::optional<std::int64_t> read_date(std::string_view text) {
  TimeText in{text};
  bool is_whole = false;
  const std::optional<std::int64_t> days = in.date(7, is_whole);
  return in.rest.empty() || (is_whole && in.take(" T")) ? days : std::nullopt;
}

Result<std::optional<std::int64_t>> read_time(std::string_view text, bool has_zone) {
  const std::optional<std::int64_t> none;
  TimeText in{text};
  const bool is_only_time = in.take("T") || text.find(':') <= 2;
  bool is_whole = false;
  const std::optional<std::int64_t> days = is_only_time ? 0 : in.date(6, is_whole);
  const bool has_clock = is_only_time || (is_whole && in.take(" T"));
  const std::int64_t of_day = has_clock ? in.clock() : 0;
  if (!days || !in.is_good || (!has_clock && !in.rest.empty()) || (is_only_time && !has_zone)) return none;
  const std::optional<Zone> zone = in.rest.empty() ? Zone() : Zone::named(trim(in.rest));
  if (!zone) return none;
  // A time without a date is one of today.
  WIDEN_ASSIGN(const std::int64_t now, is_only_time ? zone->to_local(now_micros()) : 0);
  const Int128 local = Int128{*days + floor_divided(now, micros_per_day)} * micros_per_day + of_day;
  if (!fits(local, timestamp)) return none;
  WIDEN_ASSIGN(const std::int64_t instant, (has_zone ? *zone : Zone()).to_instant(static_cast<std::int64_t>(local)));
  return std::optional(instant);
}

}}}}  // namespace widen
