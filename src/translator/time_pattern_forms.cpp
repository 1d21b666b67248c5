// Dates and times from texts and as texts, by a pattern such as `dd.MM.yyyy`.
#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "translator/forms.hpp"
#include "translator/times.hpp"
#include "widen/detail/values/date_time_pattern.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

constexpr const char* plain_pattern = "yyyy-MM-dd HH:mm:ss";

/// Refuses what Spark refuses, and what Java would read in another way than the core does.
Result<DateTimePattern> checked_pattern(std::string_view pattern, bool reads) {
  constexpr std::string_view letters = "yMdHhmsSXxZzaEDQkKL";
  constexpr std::string_view most_of_each = "4422222933541434224";
  std::string seen;
  bool is_quoted = false;
  for (std::size_t at = 0, end = 0; at < pattern.size(); at = end) {
    const char letter = pattern[at];
    end = letter == '\'' ? at + 1 : std::min(pattern.find_first_not_of(letter, at), pattern.size());
    is_quoted = is_quoted != (letter == '\'');
    if (is_quoted || (!is_letter(letter) && std::string_view("{}#").find(letter) == std::string_view::npos)) continue;
    const std::size_t kind = letters.find(letter);
    const std::size_t count = end - at;
    const auto is_number = [&](std::size_t place) {
      return place < pattern.size() && letters.find(pattern[place]) <= letters.find('S');
    };
    seen += letter;
    // Java would let the first of two numbers without a mark between them take what the second leaves.
    const bool is_unreadable = kind > letters.find('a') || (count == 1 && is_number(at) && is_number(end)) ||
                               (letter == 'Z' && count == 4) ||
                               (seen.find('a') != std::string::npos && seen.find('H') != std::string::npos);
    if (kind == std::string_view::npos || count > static_cast<std::size_t>(most_of_each[kind] - '0') ||
        (reads && is_unreadable) || (letter == 'Q' && count > 2))
      return usage_error(
          errors::invalid_datetime_pattern,
          "widen does not take " + cited(pattern.substr(at, count)) + " in the pattern " + cited(pattern),
          reads ? "Use y, M, d, H, h, a, m, s, S, X and Z, with other letters in single quotes"
                : "Use y, Q, M, d, D, E, H, h, a, m, s, S, X and Z, with other letters in single quotes");
  }
  return DateTimePattern::compile(pattern, true, true);
}

Outcome time_by_pattern(const Row& row) {
  const std::string_view text = row.text(1, plain_pattern);
  WIDEN_ASSIGN(const DateTimePattern* const pattern,
               row.remembered(
                   text, +[](std::string_view given) { return checked_pattern(given, true); }));
  const DateTime time = pattern->read(row.text(0));
  if (time.kind != Kind::text && (row.result == timestamp || time.kind != Kind::zoned_time)) return time.utc_micros();
  // Java knows more names of zones than UTC and GMT, so such a text may be right, and must not become null.
  if (text.find('z') != std::string_view::npos)
    return lacking("the zone or the time of " + cited(row.text(0)) + " by a pattern with z",
                   "Cast the text, if it is ISO 8601");
  return input_error(errors::cannot_parse_timestamp, cited(row.text(0)) + " does not fit the pattern " + cited(text),
                     "Mend the pattern, or write try_to_timestamp to get a null");
}

Outcome text_by_pattern(const Row& row) {
  WIDEN_ASSIGN(const DateTimePattern* const pattern,
               row.remembered(
                   row.text(1), +[](std::string_view given) { return checked_pattern(given, false); }));
  std::string text;
  if (pattern->print(row.integer(0), text)) return text;
  return lacking("a pattern for a year outside 1 to 9999", "Cast the value to STRING");
}

/// Without a pattern these functions are casts. For a date or a time the pattern has no effect.
Term to_time(Call& call) {
  Translator& translator = call.translator;
  const bool tries = call.name.starts_with("try_");
  Term& value = call.arguments[0];
  if (!is_temporal(value.type.scalar) &&
      !(is_number(value.type.scalar) && call.result == timestamp && call.arguments.size() == 1) &&
      !fit_to("string, string?", call))
    return call.mismatch();
  if (call.arguments.size() == 1 || value.type != string)
    return translator.cast(value, call.result, tries ? CastMode::trying : CastMode::failing);
  return translator.cast(call.computed(time_by_pattern, call.result == date ? timestamp : call.result), call.result);
}

Term seconds_since_1970(Call& call) {
  Translator& translator = call.translator;
  if (call.arguments.empty()) call.arguments.push_back(translator.call("now", {}));
  if (call.arguments.size() == 1) call.arguments.push_back(constant_term(plain_pattern, string));
  if (is_number(call.type(0).scalar)) return call.mismatch();
  return translator.computed(
      "unix_timestamp", [](const Row& row) -> Outcome { return row.integer(0) / micros_per_second; },
      {translator.call("to_timestamp", call.arguments)}, int64);
}

Term text_of_seconds(Call& call) {
  Translator& translator = call.translator;
  const Term pattern = call.arguments.size() == 2 ? call.arguments[1] : constant_term(plain_pattern, string);
  return translator.call("date_format", {translator.call("timestamp_seconds", {call.arguments[0]}), pattern});
}

Term short_name(Call& call) {
  return call.translator.call("date_format",
                              {call.arguments[0], constant_term(call.name == "dayname" ? "EEE" : "MMM", string)});
}

}  // namespace

Forms time_pattern_forms() {
  return {
      {"to_date try_to_date", "any, string? -> date", to_time},
      {"to_timestamp to_timestamp_ltz try_to_timestamp", "any, string? -> timestamp", to_time},
      {"to_timestamp_ntz", "any, string? -> timestamp_ntz", to_time},
      {"unix_timestamp", "any?, string?", seconds_since_1970},
      {"to_unix_timestamp", "any, string?", seconds_since_1970},
      {"date_format", "timestamp, string -> string", text_by_pattern},
      {"from_unixtime", "bigint, string?", text_of_seconds},
      {"dayname monthname", "date", short_name},
  };
}

}}}}  // namespace widen
