#include <chrono>

#include <chrono>

#include "support.hpp"
#include "widen/detail/columns/legacy_calendar.hpp"

namespace widen::test { namespace {

using detail::LegacyCalendar;

TEST_CASE("a count of days has the date that the standard library gives it") {
  for (std::int32_t days = -800'000; days<3'000'000; days += days> - 1000 && days < 60'000 ? 1 : 17) {
    const std::chrono::year_month_day expected{std::chrono::sys_days(std::chrono::days(days))};
    const detail::CalendarDay found = detail::calendar_day(days);
    if (expected != std::chrono::year(found.year) / std::chrono::month(found.month) / std::chrono::day(found.day))
      FAIL(days);
  }
}

TEST_CASE("each Julian day becomes the Gregorian day of the same name") {
  using namespace std::chrono;
  std::int64_t julian = -141'428;  // 1582-10-04, the day before the Gregorian calendar began.
  std::int64_t wrong = 0;
  for (year_month month = 1582y / October; month.year() > year(-801); month -= months(1)) {
    const bool is_leap = static_cast<int>(month.year()) % 4 == 0;
    const day last_day = ((is_leap ? 2004y : 2001y) / month.month() / last).day();
    for (day at = month == 1582y / October ? 4d : last_day; at != 0d; --at) {
      const year_month_day named = month / at;
      const std::optional<std::int64_t> expected =
          named.ok() ? std::optional<std::int64_t>(sys_days(named).time_since_epoch().count()) : std::nullopt;
      wrong += detail::rebased_day(julian--) == expected ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
  CHECK(detail::rebased_day(-141'427) == -141'427);
}

TEST_CASE("Spark's version and marks tell which values are in the legacy calendar") {
  const auto kinds = [](const std::map<std::string, std::string>& metadata) {
    const LegacyCalendar calendar = LegacyCalendar::of(metadata);
    return std::string(calendar.has_dates && calendar.has_times ? "dates " : "") +
           (calendar.has_int96_times ? "int96" : "");
  };
  CHECK(kinds({}).empty());
  CHECK(kinds({{"org.apache.spark.version", "4.1.0"}}).empty());
  CHECK(kinds({{"org.apache.spark.version", "2.4.8"}}) == "dates int96");
  CHECK(kinds({{"org.apache.spark.version", "3.0.1"}}) == "int96");
  CHECK(kinds({{"org.apache.spark.legacyDateTime", ""}}) == "dates ");
  CHECK(kinds({{"org.apache.spark.legacyINT96", ""}}) == "int96");
}

}  // namespace
}  // namespace widen::test
