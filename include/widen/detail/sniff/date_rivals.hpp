// What else the texts of a column of dates may be: another order of their parts, times of day, versions or codes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/detail/sniff/telling_names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline YearSpan years_under(const ValueClues& clues, DateOrder order) {
  YearSpan years;
  for (const auto& [outline, clue] : clues.dates)
    years.add(has_open_order(outline) ? clue.years_under(order) : YearSpan());
  return years;
}

/// Leaves out each order that scatters the dates over decades, while another keeps them close together. `count` tells
/// how many texts there are: the days of a few dates may lie close together by chance.
inline unsigned without_scattering(unsigned orders, const ValueClues& clues, std::uint64_t count) {
  constexpr int decades = 20;
  constexpr std::uint64_t many = 30;
  unsigned kept = orders;
  for (const DateOrder close : {day_first, month_first, year_first}) {
    const YearSpan own = years_under(clues, close);
    // What is the year in one order is the day in another, and the first or the last of each month is a usual day.
    const bool may_be_days = (own.first == 2001 && own.last == 2001) || (own.first >= 2028 && own.last == 2031);
    if ((orders & close) == 0 || count < 3 || own.is_empty() || may_be_days) continue;
    for (const DateOrder other : {day_first, month_first, year_first}) {
      const int scatter = years_under(clues, other).length();
      if (scatter >= decades && (count >= many ? 3 * own.length() <= 2 * scatter : own.length() <= 2))
        kept &= ~unsigned{other};
    }
  }
  return kept;
}

/// Gives a year that no table of dates would have, or none. Among points it takes one, since `6.1.7601` is a version.
/// Elsewhere one may be a slip of the hand.
inline std::optional<int> implausible_year(const ValueClues& clues) {
  constexpr int first = 1500;
  constexpr int last = 2200;
  for (const auto& [outline, clue] : clues.dates) {
    YearSpan years;
    for (const YearSpan& span : clue.years) years.add(span);
    if (years.is_empty() || outline.find("MMM") != std::string::npos) continue;
    const bool has_points = outline.substr(0, 5).find('.') != std::string::npos && !has_time(outline);
    if (has_points ? years.first < first : years.last < first) return years.first;
    if (has_points ? years.last > last : years.first > last) return years.last;
  }
  return std::nullopt;
}

/// Gives what the texts of a column without a type may be instead of dates, or nothing.
inline std::string rival_of_dates(const SeenColumn& column, unsigned orders, std::uint64_t count) {
  // Of many times of day, some would have more than 12 minutes.
  constexpr std::uint64_t many = 30;
  const ValueClues& clues = column.evidence->clues;
  if (const std::optional<int> year = implausible_year(clues))
    return "one would be of the year " + std::to_string(*year);
  const auto all_outlines = [&](auto test) { return std::all_of(clues.dates.begin(), clues.dates.end(), test); };
  if (count < many &&
      all_outlines([](const auto& entry) { return may_be_clock(entry.first) && !entry.second.is_no_clock; }))
    return "they may be times of day";
  if (orders == month_first && all_outlines([](const auto& entry) { return entry.first == "A.B.C"; }))
    return "hardly any date has its month first and points";
  const auto looks_like_a_code = [](const auto& entry) {
    return entry.first == "A.B.C" || entry.first == "A-B-C" || entry.first == "d.M.yyyy" || entry.first == "yyyy.M.d";
  };
  const bool is_code =
      names_codes(column.name) && last_word_of(column.name) != "release" && all_outlines(looks_like_a_code);
  return is_code ? "the column's name suggests codes" : "";
}

}}}  // namespace widen
