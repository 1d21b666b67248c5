// The functions of dates and times. The session is in UTC.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "expressions/syntax.hpp"
#include "translator/decimals.hpp"
#include "translator/forms.hpp"
#include "translator/times.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

std::int64_t days_in(std::int64_t micros) { return floor_divided(micros, micros_per_day); }
std::int64_t micros_of_day(std::int64_t micros) { return floor_remainder(micros, micros_per_day); }

std::int64_t last_day_of(std::int64_t days) {
  const Civil civil = civil_of(days);
  return days_of({civil.year, civil.month + 1, 0});
}

std::int64_t day_of_year(std::int64_t days) { return days - days_of({civil_of(days).year}) + 1; }

/// A week belongs to the year of its Thursday.
std::int64_t thursday_of(std::int64_t days) { return days - weekday_of(days) + 3; }

/// Gives the row of a table whose list of names has this word, in any letter case.
template <class Entry, std::size_t Size>
const Entry* find_named(const std::array<Entry, Size>& table, std::string_view word) {
  const std::string sought = " " + fold_case(word) + " ";
  const auto found = std::find_if(table.begin(), table.end(), [&](const Entry& entry) {
    return word.find(' ') == std::string_view::npos &&
           (" " + std::string(entry.names) + " ").find(sought) != std::string::npos;
  });
  return found == table.end() ? nullptr : &*found;
}

/// It is so many months, or else so many microseconds.
struct Period {
  std::string_view names;
  std::int64_t months = 0;
  std::int64_t micros = 0;
};

constexpr std::array<Period, 10> periods{{{"year yyyy yy", 12},
                                          {"quarter", 3},
                                          {"month mm mon", 1},
                                          {"week", 0, 7 * micros_per_day},
                                          {"day dd", 0, micros_per_day},
                                          {"hour", 0, 3600 * micros_per_second},
                                          {"minute", 0, 60 * micros_per_second},
                                          {"second", 0, micros_per_second},
                                          {"millisecond", 0, 1000},
                                          {"microsecond", 0, 1}}};

std::int64_t first_day_of(std::int64_t days, const Period& period) {
  if (period.months == 0) return days - weekday_of(days);
  const Civil civil = civil_of(days);
  return days_of({civil.year, civil.month - (civil.month - 1) % period.months});
}

Outcome truncated_date(const Row& row) {
  const Period* const period = find_named(periods, row.text(1));
  if (period == nullptr || (period->months == 0 && period->micros <= micros_per_day)) return std::nullopt;
  return first_day_of(row.integer(0), *period);
}

Outcome truncated_time(const Row& row) {
  const Period* const period = find_named(periods, row.text(0));
  if (period == nullptr) return std::nullopt;
  if (period->months == 0 && period->micros <= micros_per_day)
    return row[1].units() - floor_remainder(row.integer(1), period->micros);
  return Int128{first_day_of(days_in(row.integer(1)), *period)} * micros_per_day;
}

/// Sums and differences take only the first name of each period.
Result<const Period*> period_named(std::string_view name) {
  const Period* const period = find_named(periods, name);
  if (period != nullptr && equal_ignoring_case(period->names.substr(0, period->names.find(' ')), name)) return period;
  return invalid_argument(cited(name) + " is no unit of time", "Write one such as DAY, MONTH or HOUR, without quotes");
}

Outcome time_plus_periods(const Row& row) {
  WIDEN_ASSIGN(const Period* const period, period_named(row.text(0)));
  if (period->months == 0) return row[2].units() + row[1].units() * period->micros;
  const auto months =
      static_cast<std::int64_t>(std::clamp<Int128>(row[1].units() * period->months, INT32_MIN, INT32_MAX));
  return months_later(row.integer(2), micros_per_day, months);
}

/// Only whole periods count.
Outcome periods_between(const Row& row) {
  WIDEN_ASSIGN(const Period* const period, period_named(row.text(0)));
  if (period->months == 0) return (row[2].units() - row[1].units()) / period->micros;
  const std::int64_t first = days_in(row.integer(1));
  const Civil from = civil_of(first);
  const Civil to = civil_of(first + static_cast<std::int64_t>((row[2].units() - row[1].units()) / micros_per_day));
  // No month has 32 days, so the days decide only whether the last month is whole.
  return (((to.year - from.year) * 12 + to.month - from.month) * 32 + to.day - from.day) / 32 / period->months;
}

Outcome months_between(const Row& row) {
  const std::int64_t last = days_in(row.integer(0));
  const std::int64_t first = days_in(row.integer(1));
  const Civil to = civil_of(last);
  const Civil from = civil_of(first);
  const auto months = static_cast<double>((to.year - from.year) * 12 + to.month - from.month);
  if (to.day == from.day || (last == last_day_of(last) && first == last_day_of(first))) return months;
  const std::int64_t seconds = (to.day - from.day) * seconds_per_day +
                               micros_of_day(row.integer(0)) / micros_per_second -
                               micros_of_day(row.integer(1)) / micros_per_second;
  const double exact = months + static_cast<double>(seconds) / (31.0 * seconds_per_day);
  return row.integer(2, 1) == 0 ? exact : std::floor(exact * 1e8 + 0.5) / 1e8;
}

struct Named {
  std::string_view names;
  std::string_view meaning{};
};

Outcome next_day(const Row& row) {
  constexpr std::array<Named, 7> weekdays{{{"mo mon monday"},
                                           {"tu tue tuesday"},
                                           {"we wed wednesday"},
                                           {"th thu thursday"},
                                           {"fr fri friday"},
                                           {"sa sat saturday"},
                                           {"su sun sunday"}}};
  const Named* const wanted = find_named(weekdays, row.text(1));
  if (wanted == nullptr)
    return invalid_argument(cited(row.text(1)) + " is no day of the week", "Write one such as MON");
  return row.integer(0) + 1 + floor_remainder(wanted - weekdays.data() - weekday_of(row.integer(0) + 1), 7);
}

Outcome made_time(const Row& row) {
  const std::optional<std::int64_t> days = days_if_valid({row.integer(0), row.integer(1), row.integer(2)});
  const auto is_within = [&](std::size_t at, std::int64_t most) {
    return row.integer(at) >= 0 && row.integer(at) <= most;
  };
  if (!days || !is_within(3, 23) || !is_within(4, 59) || !is_within(5, 60 * micros_per_second))
    return invalid_argument(std::string(row.name) + " is given a day or a time that does not exist",
                            "Keep such rows from it with CASE");
  if (row.result == date) return *days;
  return Int128{*days} * micros_per_day + Int128{row.integer(3) * 60 + row.integer(4)} * 60 * micros_per_second +
         row.integer(5);
}

Result<Zone> zone_named(std::string_view name) {
  const std::optional<Zone> zone = Zone::named(name);
  if (zone) return *zone;
  return input_error(errors::invalid_time_zone, "There is no time zone " + cited(name),
                     "Give a name such as Europe/Oslo, or an offset such as +02:00");
}

Outcome in_zone(const Row& row) {
  WIDEN_ASSIGN(const Zone* const zone, row.remembered(row.text(1), zone_named));
  return row.name == "to_utc_timestamp" ? zone->to_instant(row.integer(0)) : zone->to_local(row.integer(0));
}

Term convert_zone(Call& call) {
  Translator& translator = call.translator;
  const Terms& given = call.arguments;
  const Term instant = given.size() == 2 ? given[1] : translator.call("to_utc_timestamp", {given[2], given[0]});
  return translator.cast(translator.call("from_utc_timestamp", {instant, given[given.size() - 2]}), timestamp_ntz);
}

std::int64_t micros_in_unit(std::string_view function) {
  return function.ends_with("seconds") ? micros_per_second : function.ends_with("millis") ? 1000 : 1;
}

Outcome time_of_count(const Row& row) {
  const Scalar type = row.types[0].scalar;
  if (is_floating(type))
    return std::isfinite(row.real(0)) ? cast_value(row[0], type, timestamp, CastMode::failing) : std::nullopt;
  if (is_integer(type)) return row[0].units() * micros_in_unit(row.name);
  const Digits seconds = digits_of(row[0].units(), type.scale);
  const std::optional<Int128> micros = seconds.exponent >= -6 ? units_of(seconds, 6, Rounding::half_up) : std::nullopt;
  if (micros) return micros;
  return invalid_argument(text_of(row[0], type) + " seconds are no count of microseconds",
                          "Round them to six decimals");
}

/// Years and days have no limit, and each other field is what is left of the one before it.
Term field_of_interval(Call& call, std::string_view name) {
  const auto position = std::find(interval_units.begin(), interval_units.begin() + 6, name) - interval_units.begin();
  if (position == 6 || counts_months(call.type(1).scalar) != (position < 2)) return call.mismatch();
  constexpr Kernel kernel = [](const Row& row) -> Outcome {
    const auto unit = static_cast<Unit>(row.integer(0));
    const std::int64_t rest = unit == Unit::year || unit == Unit::day
                                  ? row.integer(1)
                                  : row.integer(1) % size_of(static_cast<Unit>(row.integer(0) - 1));
    return unit == Unit::second ? rest : rest / size_of(unit);
  };
  const Scalar type = name == "second" ? decimal(8, 6) : name == "year" || name == "day" ? int32 : int8;
  return call.translator.computed("extract", kernel, {constant_term(position, int32), call.arguments[1]}, type);
}

/// Each field of `extract` is a function of its own, but for three.
Term extract_field(Call& call) {
  constexpr std::array<Named, 12> fields{{{"year y years yr yrs", "year"},
                                          {"quarter qtr", "quarter"},
                                          {"month mon mons months", "month"},
                                          {"week w weeks", "weekofyear"},
                                          {"day d days", "day"},
                                          {"dayofweek dow", "dayofweek"},
                                          {"doy", "dayofyear"},
                                          {"hour h hours hr hrs", "hour"},
                                          {"minute m min mins minutes", "minute"},
                                          {"second s sec seconds secs", "second"},
                                          {"dayofweek_iso dow_iso", "weekday"},
                                          {"yearofweek", "yearofweek"}}};
  Translator& translator = call.translator;
  const std::string name = translator.constant_of(call.arguments[0], string, call.name).value_or("").text();
  const Named* const field = find_named(fields, name);
  if (field == nullptr)
    return translator.fail(lacking("the field " + cited(name) + " in " + call.name,
                                   "Give one such as YEAR or DOW. unix_seconds gives the epoch"));
  const Term& time = call.arguments[1];
  if (is_interval(time.type.scalar)) return field_of_interval(call, field->meaning);
  if (field->meaning == "weekday")
    return translator.call("+", {translator.call("weekday", {time}), constant_term(1, int32)});
  if (field->meaning != "second" && field->meaning != "yearofweek")
    return translator.call(std::string(field->meaning), {time});
  if (!casts_implicitly(time.type, timestamp)) return call.mismatch();
  if (field->meaning == "second")
    return translator.computed(
        "seconds", [](const Row& row) -> Outcome { return floor_remainder(row.integer(0), 60 * micros_per_second); },
        {translator.cast(time, timestamp)}, decimal(8, 6));
  return translator.computed(
      "yearofweek", [](const Row& row) -> Outcome { return civil_of(thursday_of(row.integer(0))).year; },
      {translator.cast(time, date)}, int32);
}

Term now(Call& call) {
  if (call.translator.rules.place == QueryPlace::generation)
    return call.translator.fail(
        lacking(call.name + " in a generated column, and nor does Delta", "Make it the column's DEFAULT"));
  return call.translator.cast(constant_term(call.translator.rules.now_micros, timestamp), call.result);
}

}  // namespace

Forms time_forms() {
  constexpr std::string_view of_date = "date -> int";
  constexpr std::string_view of_time = "timestamp -> int";
  constexpr auto days_later = [](const Row& row) {
    return row.name == "date_sub" ? row.integer(0) - row.integer(1) : row.integer(0) + row.integer(1);
  };
  return {
      {"current_date curdate", "-> date", now},
      {"current_timestamp now getdate", "-> timestamp", now},
      {"localtimestamp", "-> timestamp_ntz", now},
      {"current_timezone", "-> string", [](const Row& /*none*/) { return "UTC"; }},
      {"year", of_date, [](const Row& row) { return civil_of(row.integer(0)).year; }},
      {"quarter", of_date, [](const Row& row) { return (civil_of(row.integer(0)).month + 2) / 3; }},
      {"month", of_date, [](const Row& row) { return civil_of(row.integer(0)).month; }},
      {"day dayofmonth", of_date, [](const Row& row) { return civil_of(row.integer(0)).day; }},
      {"dayofyear", of_date, [](const Row& row) { return day_of_year(row.integer(0)); }},
      {"weekofyear", of_date, [](const Row& row) { return (day_of_year(thursday_of(row.integer(0))) + 6) / 7; }},
      {"weekday", of_date, [](const Row& row) { return weekday_of(row.integer(0)); }},
      {"dayofweek", of_date, [](const Row& row) { return weekday_of(row.integer(0) + 1) + 1; }},
      {"hour", of_time, [](const Row& row) { return micros_of_day(row.integer(0)) / size_of(Unit::hour); }},
      {"minute", of_time, [](const Row& row) { return micros_of_day(row.integer(0)) / size_of(Unit::minute) % 60; }},
      {"second", of_time, [](const Row& row) { return micros_of_day(row.integer(0)) / micros_per_second % 60; }},
      {"extract date_part datepart", "string, any", extract_field},
      {"trunc", "date, string -> date", truncated_date},
      {"date_trunc", "string, timestamp -> timestamp", truncated_time},
      {"last_day", "date -> date", [](const Row& row) { return last_day_of(row.integer(0)); }},
      {"next_day", "date, string -> date", next_day},
      {"date_add dateadd date_sub", "date, int! -> date", days_later},
      {"date_add dateadd date_sub", "date, string!",
       +[](Call& call) {
         return call.translator.call(call.name, {call.arguments[0], call.translator.cast(call.arguments[1], int32)});
       }},
      {"add_months", "date, int -> date", [](const Row& row) { return months_later(row.integer(0), row.integer(1)); }},
      {"datediff date_diff", "date, date -> int", [](const Row& row) { return row.integer(0) - row.integer(1); }},
      {"months_between", "timestamp, timestamp, boolean? -> double", months_between},
      {"timestampadd", "string, bigint, timestamp_ntz! -> timestamp_ntz", time_plus_periods},
      {"timestampadd", "string, bigint, timestamp -> timestamp", time_plus_periods},
      {"timestampdiff", "string, timestamp, timestamp -> bigint", periods_between},
      {"make_date", "int, int, int -> date", made_time},
      {"make_timestamp make_timestamp_ltz try_make_timestamp", "int, int, int, int, int, seconds -> timestamp",
       made_time},
      {"make_timestamp_ntz try_make_timestamp_ntz", "int, int, int, int, int, seconds -> timestamp_ntz", made_time},
      {"from_utc_timestamp to_utc_timestamp", "timestamp, string -> timestamp", in_zone},
      {"convert_timezone", "string, timestamp_ntz", convert_zone},
      {"convert_timezone", "string, string, timestamp_ntz", convert_zone},
      {"timestamp_seconds timestamp_millis timestamp_micros", "bigint! -> timestamp", time_of_count},
      {"timestamp_seconds", "any",
       +[](Call& call) {
         return is_number(call.type(0).scalar) ? call.computed(time_of_count, timestamp) : call.mismatch();
       }},
      {"unix_seconds unix_millis unix_micros", "timestamp! -> bigint",
       [](const Row& row) { return floor_divided(row.integer(0), micros_in_unit(row.name)); }},
      {"unix_date", "date! -> int", [](const Row& row) { return row[0]; }},
      {"date_from_unix_date", "int -> date", [](const Row& row) { return row[0]; }},
  };
}

}}}}  // namespace widen
