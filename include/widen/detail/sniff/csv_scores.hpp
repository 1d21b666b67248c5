// How well a separator explains the first records of a CSV file. A score of 1 means that it explains them all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/detail/sniff/csv_sample.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A row with a quote in the middle of a cell counts for this much, since a wrong separator often leaves one there.
inline constexpr double worth_of_a_stray_quote = 0.7;

/// Scores a reading by the share of the rows that are as wide as its header. Take this file:
///
///     name;price;note
///     bolt;1,50;new
///     pipe;2,25;5" long
///
/// With `;` both rows have the header's three cells. The second has a stray quote, so the score is (1 + 0.7) / 2 =
/// 0.85. With `,` the header has one cell and each row has two, so the score is 0.
inline void score_by_agreement(CsvReading& reading, std::string_view sample) {
  double rows = 0;
  double agreeing = 0;
  for (std::size_t i = reading.header + 1; i < reading.records.size(); ++i) {
    const CsvRecord& record = reading.records[i];
    if (record.is_blank_in(sample)) continue;
    ++rows;
    if (record.cells.size() == reading.width() && !record.unclosed_quote)
      agreeing += record.stray_quote ? worth_of_a_stray_quote : 1;
  }
  reading.score = reading.agreement = rows == 0 ? 1 : agreeing / rows;
  if (reading.width() != 0 && reading.records[reading.header].stray_quote) reading.score -= 0.1;
}

/// Tells whether the last record has a semicolon, a tab or a bar, any of which may be the true separator.
inline bool has_other_separators(const CsvReading& reading, const CsvLooks& looks) {
  return looks.line(reading.records.back()).find_first_of(";\t|") != std::string_view::npos;
}

/// Tells whether the first row's unquoted cells have more of another separator than the row has of this one.
inline bool has_a_likelier_separator(const CsvReading& reading, const CsvLooks& looks) {
  for (const char* other : usual_separators) {
    if (reading.width() == 0 || *other == ',') continue;
    std::size_t count = 0;
    for (const Cell& cell : reading.records[reading.header].cells) {
      const std::string_view text = cell.kind == CellKind::csv_quoted ? "" : looks.view(cell);
      count += static_cast<std::size_t>(std::count(text.begin(), text.end(), *other));
    }
    if (count >= reading.width()) return true;
  }
  return false;
}

/// Scores a reading by the share of all lines that its table takes in, so that no separator can win by calling most of
/// the file a preamble. Commas that only stand between digits may be decimal ones, and count for less, as do those
/// among more of another separator. Take this file:
///
///     1,50;2,25
///     3,10;4,75
///
/// Both separators give each line the same width. `;` scores 1, and `,` only 0.6. That is low enough to lose also to a
/// separator that a few odd quotes have cost some lines.
inline void score_by_cover(CsvReading& reading, std::string_view sample, const CsvLooks& looks) {
  double lines = 0;
  double covered = 0;
  bool is_decimal_comma = reading.dialect.separator == ",";
  for (std::size_t i = 0; i < reading.records.size() && (i < reading.header + sampled_records); ++i) {
    const CsvRecord& record = reading.records[i];
    if (record.is_blank_in(sample)) continue;
    ++lines;
    const std::size_t size = record.cells.size();
    const bool trails = (size == reading.width() + 1 && looks.ends_empty(record)) ||
                        (size + 1 == reading.width() && size > 1 && looks.ends_empty(reading.records[reading.header]));
    if (i < reading.header || record.unclosed_quote) continue;
    if (size != reading.width() && !trails) {
      // Commas stand in any text, but a short row with several cells between other separators is hardly chance.
      covered += size > 1 && size < reading.width() && reading.dialect.separator != "," ? 0.5 : 0;
      continue;
    }
    // A quote after a backslash speaks for another escape, and not against the separator.
    covered += record.stray_quote && !looks.has_backslash_quote(record) ? worth_of_a_stray_quote : 1;
    // A header or a title has words around its comma, whatever the commas of the rows are.
    const bool is_header = i == reading.header && i + 1 < reading.records.size() && !looks.has_value(record);
    for (std::size_t cell = 1; cell < size && is_decimal_comma && !(is_header && has_other_separators(reading, looks));
         ++cell) {
      const std::uint32_t after = record.cells[cell].begin;
      is_decimal_comma = after > 1 && after < sample.size() && is_digit(sample[after]) && is_digit(sample[after - 2]);
    }
  }
  reading.agreement = covered > 1 ? 1 : reading.agreement;
  const bool is_doubtful =
      is_decimal_comma || (reading.dialect.separator == "," && has_a_likelier_separator(reading, looks));
  reading.score = covered / std::max(lines, 1.0) * (is_doubtful ? 0.6 : 1);
}

}}}  // namespace widen
