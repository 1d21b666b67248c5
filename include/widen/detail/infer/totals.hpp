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

inline bool is_word_for_total(std::string_view text) {
  constexpr std::array<std::string_view, 22> words{
      "total",    "totals", "grand total", "sum",    "summe", "gesamt", "insgesamt", "gesamtsumme",
      "totaal",   "totale", "totaux",      "totalt", "summa", "razem",  "celkem",    "toplam",
      "yhteensä", "итого",  "всего",       "合計",   "合计",  "总计"};
  const std::string folded = fold_case(text.substr(0, 32));
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return folded.starts_with(word) &&
           (folded.size() == word.size() || folded[word.size()] == ' ' || folded[word.size()] == ':');
  });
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
    if (is_word_for_total(text)) last.total = utf8_prefix(text, 64);
    if (!text.empty()) break;
  }
  return last;
}

}}}  // namespace widen
