// Tells a row of units, or of notes, from the first row of values.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "widen/detail/sniff/looks.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether hardly anything but a unit is written so.
inline bool is_surely_a_unit(std::string_view text) {
  constexpr std::array<std::string_view, 34> units{"mm",  "cm",  "km",  "m2",   "m3",  "mg",  "kg",   "ml",  "ms",
                                                   "sec", "min", "deg", "degC", "hPa", "kPa", "mbar", "bar", "psi",
                                                   "ppm", "ppb", "rpm", "kW",   "kWh", "MW",  "MWh",  "Hz",  "kHz",
                                                   "dB",  "mV",  "mA",  "nm",   "pcs", "lb",  "ft"};
  const bool is_bracketed =
      (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')'));
  const std::size_t slash = text.find('/');
  return is_bracketed || text == "%" || text.starts_with("°") || text.starts_with("µ") || bit_among(units, text) != 0 ||
         bit_among(currency_symbols, text) != 0 ||
         (slash < text.size() && text.size() > 2 && !equal_ignoring_case(text.substr(0, 2), "n/") && text.size() < 12);
}

/// `looks` are those of the rows below. A row with a text in a column of texts may be one whose values are all missing
/// or censored, as in `A,<0.1,ND`, so it needs a sure unit.
inline bool holds_units(const RowTexts& row, const std::vector<Look>& looks) {
  bool has_word = false;
  bool has_unit = false;
  bool has_key = looks.size() == 1;
  for (std::size_t column = 0; column < std::min(row.size(), looks.size()); ++column) {
    const Look own = look_of(row[column]);
    if (own == Look::empty || own == Look::marker) continue;
    if (!is_value(looks[column])) {
      has_key = true;
    } else if (own == looks[column] || row[column][0] == '<' || row[column][0] == '>') {
      return false;
    } else {
      has_word = has_word || own == Look::word;
      has_unit = has_unit || is_surely_a_unit(row[column]);
    }
  }
  return has_unit || (has_word && !has_key);
}

/// Counts the rows at the top that hold units or notes, and not values.
inline std::size_t count_rows_of_units(std::span<const RowTexts> rows, std::size_t width) {
  constexpr std::size_t most = 20;
  const auto has_number = [](const RowTexts& row) {
    return std::any_of(row.begin(), row.end(), [](std::string_view text) { return look_of(text) == Look::number; });
  };
  auto first = std::find_if(rows.begin(), rows.end(), has_number);
  if (first == rows.end()) first = std::find_if(rows.begin(), rows.end(), has_value);
  const auto above = static_cast<std::size_t>(first - rows.begin());
  if (above == 0 || above > most || first == rows.end()) return 0;
  const std::vector<Look> looks = looks_of_columns(rows.subspan(above), width);
  std::size_t count = 0;
  while (count < above && holds_units(rows[count], looks)) ++count;
  // A row that comes again further down has words for missing values.
  return std::count(first, rows.end(), rows[0]) != 0 ? 0 : count;
}

}}}  // namespace widen
