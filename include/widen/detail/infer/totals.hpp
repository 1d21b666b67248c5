// Whether the last row of a CSV file is labelled as a total.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "widen/batch.hpp"
#include "widen/detail/infer/profile_data.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the length of the word for a total with which the text begins, or 0.
inline std::size_t length_of_total(std::string_view text) {
  constexpr std::array<std::string_view, 29> words{
      "totals",      "total",          "grand total", "subtotal", "sum",    "summe",  "gesamt", "insgesamt",
      "gesamtsumme", "gesamtergebnis", "totaal",      "totale",   "totaux", "totalt", "summa",  "suma",
      "razem",       "celkem",         "toplam",      "yhteensä", "итого",  "Итого",  "ИТОГО",  "всего",
      "Всего",       "ВСЕГО",          "合計",        "合计",     "总计"};
  if (text.empty() || (is_ascii(text[0]) && !is_among(lower(text[0]), 't', 'g', 's', 'i', 'r', 'c', 'y'))) return 0;
  for (const std::string_view word : words) {
    if (word[0] != lower(text[0])) continue;
    const bool ends_there = text.size() == word.size() ||
                            (text.size() > word.size() && is_ascii(text[word.size()]) && !is_letter(text[word.size()]));
    if (ends_there && equal_ignoring_case(text.substr(0, word.size()), word)) return word.size();
  }
  return 0;
}

/// The batch has a row.
inline LastRow last_row_of(const Batch& batch, std::uint64_t order) {
  constexpr std::size_t label_columns = 3;
  const std::size_t row = batch.rows() - 1;
  LastRow last{order, batch.window.start.offset + batch.root()[row].begin};
  last.is_malformed = !batch.malformed.empty() && batch.malformed.back().row == row;
  const std::span<Column* const> columns = batch.root().children();
  for (const Column* column : columns.first(std::min(columns.size(), label_columns))) {
    if (column->size() == 0 || (*column)[column->size() - 1].parent != row || column->role() != Role::member) break;
    std::string scratch;
    const std::string_view text = trim(batch.text_of((*column)[column->size() - 1], scratch));
    if (length_of_total(text) != 0) last.total = utf8_prefix(text, 64);
    if (!text.empty()) break;
  }
  return last;
}

}}}  // namespace widen
