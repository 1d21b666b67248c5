// Spark 2, and later ones in the mode LEGACY, count the days before 1582-10-15 by the Julian calendar. Read as they
// are, 0001-01-01 becomes 0000-12-30. Such files say so in their metadata.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/values/date_time.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* spark_version_key = "org.apache.spark.version";
/// From this version on, Spark counts all days as widen does. It asks which calendar is meant if a file names none.
inline constexpr const char* gregorian_spark_version = "3.1.0";

/// The Gregorian day with the same year, month and day. It gives none for a 29 February that only the Julian calendar
/// has.
constexpr std::optional<std::int64_t> rebased_day(std::int64_t day) {
  constexpr std::int64_t first_gregorian_day = -141'427;
  if (day >= first_gregorian_day) return day;
  // Years begin in March here, so that a leap day is the last of its year. Four Julian years have 1461 days.
  const std::int64_t since_year_0 = day + 719'470;
  const std::int64_t year = floor_divided(4 * since_year_0 + 3, 1461);
  const bool is_leap_day = since_year_0 - floor_divided(1461 * year, 4) == 365;
  if (is_leap_day && (year + 1) % 100 == 0 && (year + 1) % 400 != 0) return std::nullopt;
  // The calendars agree in the third century, and part by the leap days of the centuries that 400 does not divide.
  return day + 2 - floor_divided(year, 100) + floor_divided(year, 400);
}

struct LegacyCalendar {
  bool has_dates = false;
  bool has_times = false;
  bool has_int96_times = false;
  bool is_in_utc = false;

  /// Tells the calendar by the key-value metadata of a Parquet or Avro file. Spark compares the versions as text, too.
  static LegacyCalendar of(const std::map<std::string, std::string>& metadata) {
    const auto text = [&](const char* key, const char* absent) {
      return metadata.contains(key) ? metadata.at(key) : absent;
    };
    const std::string version = text(spark_version_key, gregorian_spark_version);
    const std::string zone = text("org.apache.spark.timeZone", "");
    const bool is_legacy = version < "3.0.0" || metadata.contains("org.apache.spark.legacyDateTime");
    return {
        is_legacy, is_legacy, version < gregorian_spark_version || metadata.contains("org.apache.spark.legacyINT96"),
        zone == "UTC" || zone == "Etc/UTC" || zone == "GMT" || zone == "Etc/GMT" || zone == "Z" || zone == "+00:00"};
  }

  /// `is_int96` has an entry for each leaf in order, or none.
  Status rebase(Array& rows, const std::vector<bool>& is_int96 = {}) const {
    std::size_t leaf = 0;
    return has_dates || has_times || has_int96_times ? rebase(rows, is_int96, leaf) : Status();
  }

 private:
  Status rebase(Array& column, const std::vector<bool>& is_int96, std::size_t& leaf) const {
    for (Array& child : column.children) WIDEN_TRY(rebase(child, is_int96, leaf));
    if (!column.children.empty()) return {};
    const bool has_these_times = leaf < is_int96.size() && is_int96[leaf] ? has_int96_times : has_times;
    ++leaf;
    if (column.id == TypeId::date && has_dates) return rebase_values<std::int32_t>(column, 1);
    return column.id == TypeId::timestamp && has_these_times ? rebase_values<std::int64_t>(column, micros_per_day)
                                                             : Status();
  }

  template <class Stored>
  Status rebase_values(Array& column, std::int64_t units_per_day) const {
    // Before 1900 the old and the new rules of time zones differ too, by minutes that only Java's own tables know.
    constexpr std::int64_t year_1900 = -25'567;
    for (std::size_t row = 0; row < column.size(); ++row) {
      const auto value = column.at<Stored>(row);
      const std::int64_t day = floor_divided(value, units_per_day);
      if (!column.validity[row] || day >= year_1900) continue;
      if (units_per_day != 1 && !is_in_utc) return refusal("a time before 1900, in a zone that is not known to be UTC");
      const std::optional<std::int64_t> rebased = rebased_day(day);
      if (!rebased) return refusal("a 29 February that today's calendar lacks");
      store(column.values.data() + row * sizeof(Stored), static_cast<Stored>(value + (*rebased - day) * units_per_day));
    }
    return {};
  }

  static Error refusal(const std::string& what) {
    return input_error(errors::read_ancient_datetime, "The file is in Spark's legacy calendar, and has " + what,
                       "Have Spark write it again, with its settings datetimeRebaseModeInWrite and "
                       "int96RebaseModeInWrite as CORRECTED");
  }
};

}}}  // namespace widen
