// What cells and columns look like in the first rows of a file. Looks decide where a table and its header are, and
// never the type or the meaning of a value.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "widen/detail/parse/clues.hpp"
#include "widen/detail/values/classifier.hpp"
#include "widen/detail/values/clues.hpp"
#include "widen/detail/values/decorations.hpp"
#include "widen/detail/values/text_study.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using RowTexts = std::vector<std::string_view>;

constexpr bool is_value(Look look) { return look >= Look::number; }

/// Tells whether the text is digits with at most one point or a minus sign. Each cell of a short row is asked this.
inline bool is_plain_number(std::string_view text) {
  unsigned points = 0;
  unsigned others = 0;
  for (const char c : text.substr(text.starts_with('-') ? 1 : 0)) {
    points += c == '.' ? 1U : 0U;
    others += is_digit(c) ? 0U : 1U;
  }
  return others == points && points < 2 && is_digit(text.back());
}

/// A number, a date or a time, in any spelling that has no words.
inline Look look_of_digits(std::string_view text) {
  bool has_digit = false;
  bool has_exponent = false;
  std::size_t first_date_mark = text.size();
  std::size_t points = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_digit(c)) {
      has_digit = true;
    } else if (is_among(c, '.', '+', ',', ' ')) {
      points += c == '.' ? 1U : 0U;
    } else if (is_among(c, '-', '/', ':')) {
      if (has_digit) first_date_mark = std::min(first_date_mark, at);
    } else if (has_digit && is_among(c, '\'', 'e', 'E', 'T', 'Z', '%')) {
      has_exponent = has_exponent || lower(c) == 'e';
    } else {
      const auto stands_here = [&](std::string_view mark) { return text.substr(at).starts_with(mark); };
      const auto mark = std::find_if(thousands_marks.begin(), thousands_marks.end(), stands_here);
      if (!has_digit || mark == thousands_marks.end()) return Look::word;
      at += mark->size() - 1;
    }
  }
  if (!has_digit) return Look::word;
  const bool ends_in_a_year = points > 1 && text.rfind('.') + 5 == text.size();
  // A minus sign may stand last, or in an exponent.
  return (first_date_mark + 1 < text.size() && !has_exponent) || ends_in_a_year ? Look::date : Look::number;
}

/// Tells whether the text has the English name of a month or a sign for one, or a time of day.
inline bool has_word_of_a_date(std::string_view text) {
  constexpr std::string_view months = "janfebmaraprmayjunjulaugsepoctnovdec";
  for (std::size_t at = 0; at + 3 <= text.size(); ++at) {
    if (!is_letter(text[at]) || (at != 0 && is_letter(text[at - 1]))) continue;
    for (std::size_t month = 0; month < months.size(); month += 3) {
      if (equal_ignoring_case(text.substr(at, 3), months.substr(month, 3))) return true;
    }
  }
  return is_digit(text[0]) && (text.find(':') != std::string_view::npos || text.find("月") != std::string_view::npos);
}

/// `text` has no spaces around it.
inline Look look_of(std::string_view text) {
  constexpr std::size_t longest_value = 40;
  constexpr std::size_t longest_marker = 9;
  if (text.empty()) return Look::empty;
  if (text.size() > longest_value) return Look::word;
  if (const Look look = is_letter(text[0]) ? Look::word : look_of_digits(text); look != Look::word) return look;
  if (std::none_of(text.begin(), text.end(), is_digit)) {
    if (text.size() <= longest_marker && bit_among(null_markers, text) != 0) return Look::marker;
    return read_boolean(text) >= 0 ? Look::truth : text == "NaN" ? Look::marker : Look::word;
  }
  // Most texts with a letter and a digit are codes or phrases, which this spares the search for a currency.
  if (!is_letter(text[0]) || (text.size() > 4 && text[3] == ' ') ||
      text.substr(0, 3).find('$') != std::string_view::npos) {
    const std::optional<BareNumber> bare = undecorated(text, currency_symbols);
    if (bare && look_of_digits(bare->digits) != Look::word) return Look::number;
  }
  return text.size() > 6 && has_word_of_a_date(text) && !DateOutliner().outline(text).empty() ? Look::date : Look::word;
}

/// Gives each column the look of nine in ten of its cells, without the empty ones and the null markers.
inline std::vector<Look> looks_of_columns(std::span<const RowTexts> rows, std::size_t width) {
  constexpr std::size_t most_rows = 20;
  std::vector<Look> looks(width);
  for (std::size_t column = 0; column < width; ++column) {
    std::array<std::size_t, 6> counts{};
    for (const RowTexts& row : rows.first(std::min(rows.size(), most_rows))) {
      if (column < row.size()) ++counts[static_cast<std::size_t>(look_of(row[column]))];
    }
    counts[0] = counts[1] = 0;
    const auto most = std::max_element(counts.begin(), counts.end());
    if (10 * *most >= 9 * (counts[2] + counts[3] + counts[4] + counts[5]))
      looks[column] = static_cast<Look>(most - counts.begin());
  }
  return looks;
}

/// Tells whether a cell is of its column's kind.
inline bool fits_look(std::string_view text, Look column) {
  if (column == Look::empty || text.empty()) return true;
  if (column == Look::word && is_letter(text[0])) return true;
  if (column == Look::number && is_plain_number(text)) return true;
  if (column == Look::date && text.size() >= 10 && text[4] == '-' && text[7] == '-' && is_digit(text[0]) &&
      is_digit(text[9]))
    return true;
  const Look own = look_of(text);
  return own == column || own == Look::marker;
}

/// Tells whether some option would read the text as a number. This is stricter than its look.
inline bool is_spelled_number(std::string_view text) {
  ValueClues clues;
  TextStudy().add({text}, clues);
  return clues.numbers != 0;
}

inline bool has_value(const RowTexts& row) {
  return std::any_of(row.begin(), row.end(), [](std::string_view text) { return is_value(look_of(text)); });
}

}}}  // namespace widen
