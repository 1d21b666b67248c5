// The calendar, time zones, and the texts that Spark reads as a date or a time.
#pragma once

#include <unicode/basictz.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "widen/detail/values/date_time.hpp"
#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

constexpr std::int64_t floor_remainder(std::int64_t number, std::int64_t by) { return (number % by + by) % by; }

struct Civil {
  std::int64_t year = 0;
  std::int64_t month = 1;
  std::int64_t day = 1;
};

Civil civil_of(std::int64_t days);

/// A month or a day may be out of its range, and then counts on into the next year or month.
std::int64_t days_of(Civil civil);

/// Gives nothing for a day that the calendar lacks.
std::optional<std::int64_t> days_if_valid(Civil civil);

/// The day of the month stays, unless the new month is too short for it.
std::int64_t months_later(std::int64_t days, std::int64_t months);

/// Does the same for a count of which a day has `per_day`. The time of day stays.
Int128 months_later(std::int64_t count, std::int64_t per_day, std::int64_t months);

/// Monday is 0.
constexpr std::int64_t weekday_of(std::int64_t days) { return floor_remainder(days + 3, 7); }

class Zone {
 public:
  /// Takes an offset such as `+02:00` or `GMT+2`, or a name such as `Europe/Oslo`.
  static std::optional<Zone> named(std::string_view name);

  Result<std::int64_t> to_local(std::int64_t instant) const;

  /// A time that the clock skips or repeats has the offset from before the change.
  Result<std::int64_t> to_instant(std::int64_t local) const;

 private:
  Result<std::int64_t> shifted(std::int64_t micros, bool is_local) const;

  std::int64_t seconds_ahead_ = 0;
  std::shared_ptr<const icu::BasicTimeZone> rules_;
};

/// Reads `2026`, `2026-3` or `2026-3-4`. Behind a whole date and a space or a T, anything may follow.
std::optional<std::int64_t> read_date(std::string_view text);

/// Reads such a date with as much of a time as there is, and a zone behind the seconds. For a TIMESTAMP_NTZ the zone
/// has no effect.
Result<std::optional<std::int64_t>> read_time(std::string_view text, bool has_zone);

}}}}  // namespace widen
