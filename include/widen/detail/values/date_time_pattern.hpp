// Dates and timestamps by a pattern in Spark's letters, such as `dd.MM.yyyy HH:mm[:ss]`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/values/print.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DateTimePattern {
 public:
  /// A pattern that `is_of_sql` can lack the year, the month or the day, which are then those of 1970-01-01. It also
  /// prints more letters, and reads fractions and zones only in the spelling that its letters name, as Spark's
  /// functions do.
  static Result<DateTimePattern> compile(std::string_view pattern, bool with_time, bool is_of_sql = false) {
    const auto refuse = [&](const std::string& problem) {
      return usage_error(errors::invalid_datetime_pattern, "The pattern " + cited(pattern) + " " + problem,
                         with_time
                             ? "Use y, M, d, E, H, h, a, m, s, S, X, Z and z, with other letters in single quotes"
                             : "Use y, M, d and E, with other letters in single quotes; times go in timestampFormat");
    };
    DateTimePattern compiled;
    compiled.with_time_ = with_time;
    compiled.epoch_digits_ = !with_time                  ? -1
                             : pattern == "epochSeconds" ? 6
                             : pattern == "epochMillis"  ? 3
                             : pattern == "epochMicros"  ? 0
                                                         : -1;
    if (compiled.is_epoch()) return compiled;
    std::string letters;
    bool literal = false;
    bool optional = false;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const char c = pattern[at];
      if (c == '\'' && !pattern.substr(at).starts_with("''")) {
        literal = !literal;
      } else if (literal || !(is_letter(c) || c == '[' || c == ']')) {
        compiled.steps_.push_back({c, 0});
        at += c == '\'' ? 1 : 0;
      } else if (is_letter(c)) {
        if (std::string_view(is_of_sql   ? "yMdEHhamsSXxZzDQkKL"
                             : with_time ? "yMdEHhamsSXxZz"
                                         : "yMdE")
                .find(c) == std::string_view::npos) {
          return refuse(std::string("has the letter ") + c);
        }
        const std::size_t end = std::min(pattern.find_first_not_of(c, at), pattern.size());
        compiled.steps_.push_back({c, end - at});
        if (!optional || c == 'a' || c == 'h') letters += c;
        at = end - 1;
      } else {
        if (std::exchange(optional, c == '[') == (c == '[')) return refuse("has brackets that nest or do not match");
        compiled.steps_.push_back({c, 1});
      }
    }
    const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
    if (literal || optional) return refuse("leaves a quote or bracket open");
    compiled.is_of_sql_ = is_of_sql;
    if (is_of_sql) return compiled;
    if (!has('y') || !has('M') || !has('d')) return refuse("lacks the year (y), month (M) or day (d)");
    if (has('h') != has('a')) return refuse("needs h and a together, or H for 24 hours");
    return compiled;
  }

  bool is_epoch() const { return epoch_digits_ >= 0; }

  /// The letter of the first part of a date whose digits could be read in another order: `d`, `M` or `y`; else NUL.
  char leading_part() const {
    const auto first = std::find_if(steps_.begin(), steps_.end(),
                                    [](Step step) { return step.is('d') || step.is('M') || step.is('y'); });
    const bool names_month =
        std::any_of(steps_.begin(), steps_.end(), [](Step step) { return step.is('M') && step.count > 2; });
    return first == steps_.end() || names_month || (first->is('y') && first->count != 2) ? '\0' : first->letter;
  }

  DateTime read(std::string_view text, YearRange years = {}) const {
    if (is_epoch()) return read_epoch(text);
    Parts parts{text, years};
    if (is_of_sql_) parts = {text, years, 1970, 1, 1};
    for (auto step = steps_.begin(); step != steps_.end(); ++step) {
      if (!step->is('[')) {
        if (!take_step(*step, parts)) return {};
        continue;
      }
      Parts tried = parts;
      bool taken = true;
      while (!(++step)->is(']')) taken = taken && take_step(*step, tried);
      if (taken) parts = tried;
    }
    if (!parts.rest.empty() || !is_calendar_day(parts.year, parts.month, parts.day)) return {};
    const Kind kind = parts.offset ? Kind::zoned_time : with_time_ ? Kind::local_time : Kind::date;
    const unsigned second = (parts.hour + 12 * parts.half_day) * 3600 + parts.minute * 60 + parts.second;
    const DateTime date_time{kind, days_since_1970(parts.year, parts.month, parts.day),
                             static_cast<std::int32_t>(second), parts.micros, parts.offset.value_or(0)};
    const bool weekday_agrees = !parts.weekday || (date_time.days % 7 + 10) % 7 == static_cast<int>(*parts.weekday);
    return second < seconds_per_day && weekday_agrees && date_time.is_in_range() ? date_time : DateTime{};
  }

  bool has_time() const { return with_time_; }

  /// Gives the pattern as a kernel reads it; of the size 0 if none does.
  PlainPattern plain(YearRange years) const {
    PlainPattern plain{
        .has_half_day = !steps_.empty() && steps_.back().is('a'), .first_year = years.first, .last_year = years.last};
    const std::size_t size = steps_.size() - (plain.has_half_day ? 1 : 0);
    if ((size % 2 == 0 && !plain.has_half_day) || is_of_sql_ || years.last > 9999) return {};
    for (std::size_t i = 0, seen = 0; i < size; i += 2) {
      const Step step = steps_[i];
      const bool is_last = i + 1 == size;
      const Step mark = is_last ? Step{'\0', 0} : steps_[i + 1];
      const std::size_t letter =
          (plain.has_half_day ? std::string_view("yMdhms") : PlainPattern::letters).find(step.letter);
      const bool is_number =
          letter == 0 ? step.count == 2 || step.count == 4 : letter != std::string_view::npos && step.count - 1 < 2;
      const bool is_mark = is_last || std::string_view("./-: T").find(mark.letter) != std::string_view::npos;
      if (!is_number || mark.count != 0 || !is_mark || (seen >> letter & 1U) != 0) return {};
      seen |= std::size_t{1} << letter;
      plain.parts[plain.size++] = {letter, step.count, mark.letter};
    }
    return plain;
  }

  /// Spells an instant in UTC. False, with nothing written, outside the years 1 to 9999.
  bool print(std::int64_t micros, std::string& out) const {
    const std::int64_t of_day = (micros % micros_per_day + micros_per_day) % micros_per_day;
    const DateTime time{Kind::zoned_time, static_cast<std::int32_t>((Int128{micros} - of_day) / micros_per_day),
                        static_cast<std::int32_t>(of_day / micros_per_second),
                        static_cast<std::int32_t>(of_day % micros_per_second)};
    if (!time.is_in_range()) return false;
    for (const Step step : steps_) step.count == 0 ? out.push_back(step.letter) : print_step(step, time, out);
    return true;
  }

 private:
  static constexpr std::array<std::string_view, 12> months{"January",   "February", "March",    "April",
                                                           "May",       "June",     "July",     "August",
                                                           "September", "October",  "November", "December"};
  static constexpr std::array<std::string_view, 7> weekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                            "Friday", "Saturday", "Sunday"};
  static constexpr std::array<std::string_view, 2> halves{"AM", "PM"};

  struct Step {
    char letter;
    std::size_t count;  ///< It is 0 for a literal character.

    bool is(char wanted) const { return count != 0 && letter == wanted; }
  };

  struct Parts {
    std::string_view rest;
    YearRange years;
    unsigned year = 0;
    unsigned month = 0;
    unsigned day = 0;
    unsigned hour = 0;
    unsigned half_day = 0;
    unsigned minute = 0;
    unsigned second = 0;
    std::int32_t micros = 0;
    std::optional<unsigned> weekday{};
    std::optional<std::int32_t> offset{};
  };

  DateTime read_epoch(std::string_view text) const {
    Number number;
    std::string scratch;
    if (text.empty() || !read_number(text, {}, number, scratch) || !fits(number.shape, decimal(18, epoch_digits_))) {
      return {};
    }
    const auto micros = static_cast<std::int64_t>(number.scaled(epoch_digits_));
    const std::int64_t of_day = (micros % micros_per_day + micros_per_day) % micros_per_day;
    const DateTime instant{Kind::zoned_time, static_cast<std::int32_t>((micros - of_day) / micros_per_day),
                           static_cast<std::int32_t>(of_day / micros_per_second),
                           static_cast<std::int32_t>(of_day % micros_per_second)};
    return instant.is_in_range() ? instant : DateTime{};
  }

  static void print_step(Step step, const DateTime& time, std::string& out) {
    const CalendarDay civil = calendar_day(time.days);
    const auto year = static_cast<unsigned>(civil.year);
    const auto month = civil.month;
    const auto second = static_cast<unsigned>(time.second_of_day);
    const auto name = [&](std::string_view whole) { out += step.count > 3 ? whole : whole.substr(0, 3); };
    const auto digits = [&](unsigned value) { append_digits(out, value, std::min<std::size_t>(step.count, 19)); };
    switch (step.letter) {
      case 'y':
        return digits(step.count == 2 ? year % 100 : year);
      case 'Q':
        return digits((month + 2) / 3);
      case 'D':
        return digits(static_cast<unsigned>(time.days - days_since_1970(year, 1, 1) + 1));
      case 'k':
        return digits((second / 3600 + 23) % 24 + 1);
      case 'K':
        return digits(second / 3600 % 12);
      case 'L':
      case 'M':
        return step.count < 3 ? digits(month) : name(months[month - 1]);
      case 'd':
        return digits(civil.day);
      case 'E':
        return name(weekdays[static_cast<std::size_t>((time.days % 7 + 10) % 7)]);
      case 'H':
        return digits(second / 3600);
      case 'h':
        return digits((second / 3600 + 11) % 12 + 1);
      case 'a':
        return name(halves[second / 3600 / 12]);
      case 'm':
        return digits(second / 60 % 60);
      case 's':
        return digits(second % 60);
      case 'S':
        append_digits(out, static_cast<unsigned>(time.micros), 6);
        return out.resize(out.size() - 6 + step.count, '0');
      default:
        out += utc_as(step);
    }
  }

  static const char* utc_as(Step step) {
    if (step.letter == 'z') return step.count > 3 ? "Coordinated Universal Time" : "UTC";
    if (step.letter == 'x') return step.count == 1 ? "+00" : step.count % 2 == 0 ? "+0000" : "+00:00";
    if (step.letter == 'Z') return step.count < 4 ? "+0000" : step.count == 4 ? "GMT" : "Z";
    return step.letter == 'X' ? "Z" : "";
  }

  static bool take_number(std::string_view& text, std::size_t least, std::size_t most, unsigned& out) {
    std::size_t count = 0;
    for (out = 0; count < std::min(most, text.size()) && is_digit(text[count]); ++count) {
      out = out * 10 + static_cast<unsigned>(text[count] - '0');
    }
    text.remove_prefix(count);
    return count >= least;
  }

  static bool take_name(std::string_view& text, std::span<const std::string_view> names, bool whole, unsigned& out) {
    for (out = 0; out < names.size(); ++out) {
      const std::string_view name = whole ? names[out] : names[out].substr(0, 3);
      if (!equal_ignoring_case(text.substr(0, name.size()), name)) continue;
      text.remove_prefix(name.size());
      return true;
    }
    return false;
  }

  static bool take_zone(Parts& parts) {
    for (const std::size_t size : {6U, 5U, 3U, 1U}) {
      parts.offset = size <= parts.rest.size() ? read_zone(parts.rest.substr(0, size)) : std::nullopt;
      if (!parts.offset) continue;
      parts.rest.remove_prefix(size);
      return true;
    }
    return false;
  }

  static bool take(Step step, Parts& parts) {
    std::string_view& text = parts.rest;
    const auto two = [&](unsigned& out, unsigned most) { return take_number(text, step.count, 2, out) && out <= most; };
    bool taken = false;
    switch (step.count == 0 ? '\0' : step.letter) {
      case '\0':
        taken = text.starts_with(step.letter);
        text.remove_prefix(taken ? 1 : 0);
        return taken;
      case 'y':
        taken = step.count == 2 ? two(parts.year, 99) : take_number(text, 4, 4, parts.year);
        if (step.count != 2) return taken;
        parts.year = parts.years.first + (parts.year + 100 - parts.years.first % 100) % 100;
        return taken && parts.year <= parts.years.last;
      case 'M':
        if (step.count < 3) return two(parts.month, 12);
        taken = take_name(text, months, step.count > 3, parts.month);
        ++parts.month;
        return taken;
      case 'd':
        return two(parts.day, 31);
      case 'E':
        return take_name(text, weekdays, step.count > 3, parts.weekday.emplace());
      case 'H':
        return two(parts.hour, 23);
      case 'h':
        taken = two(parts.hour, 12) && parts.hour != 0;
        parts.hour %= 12;
        return taken;
      case 'a':
        return take_name(text, halves, true, parts.half_day);
      case 'm':
        return two(parts.minute, 59);
      case 's':
        return two(parts.second, 59);
      case 'S':
        parts.micros = take_micros(text).value_or(-1);
        return parts.micros >= 0;
      case 'z':
        if (!text.starts_with("UTC") && !text.starts_with("GMT")) return false;
        text.remove_prefix(3);
        parts.offset = 0;
        return true;
      default:
        return take_zone(parts);
    }
  }

  bool take_step(Step step, Parts& parts) const { return is_of_sql_ ? take_as_java(step, parts) : take(step, parts); }

  WIDEN_NOINLINE static bool take_as_java(Step step, Parts& parts) {
    std::string_view& text = parts.rest;
    const std::string_view before = text;
    if (step.count == 0)
      return take({text.empty() || lower(text[0]) != lower(step.letter) ? step.letter : text[0], 0}, parts);
    if (step.letter == 'y' && step.count % 2 == 1) return take_number(text, step.count, 4, parts.year);
    if (step.letter == 'S') {
      unsigned fraction = 0;
      if (!take_number(text, 1, step.count, fraction)) return false;
      const auto digits = static_cast<std::int64_t>(before.size() - text.size());
      parts.micros = static_cast<std::int32_t>(fraction * power_of_ten(6) / power_of_ten(digits));
      return true;
    }
    if (!take(step, parts)) return false;
    if (lower(step.letter) != 'x' && step.letter != 'Z') return true;
    // A zone is `Z`, `+02`, `+0200` or `+02:00`.
    const std::size_t size = before.size() - text.size();
    const bool has_colon = step.count == (step.letter == 'Z' ? 5 : 3);
    if (size == 1) return step.letter == 'X' || (step.letter == 'Z' && has_colon);
    return size == 3 ? step.letter != 'Z' && step.count == 1 : has_colon == (size == 6);
  }

  std::vector<Step> steps_;
  bool with_time_ = false;
  bool is_of_sql_ = false;
  int epoch_digits_ = -1;  ///< This is set for a count since 1970: the digits that its unit has in microseconds.
};

}}}  // namespace widen
