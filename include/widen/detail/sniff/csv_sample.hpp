// The first records of a CSV file in one dialect, and how they look before anything is known of their types.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/parse/csv_scanner.hpp"
#include "widen/detail/parse/header_names.hpp"
#include "widen/detail/sniff/looks.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A separator is judged by this many records from the header on.
inline constexpr std::size_t sampled_records = 60;
inline constexpr std::array<const char*, 4> usual_separators{",", ";", "\t", "|"};

/// Holds one way to read the top of a file.
struct CsvReading {
  CsvDialect dialect;
  std::vector<CsvRecord> records;  ///< Comments are left out.
  std::size_t header = 0;          ///< Among the records; their count if there is none.

  double agreement = 1;  ///< The share of the later rows that are as wide as the header.
  double score = 0;

  std::size_t width() const { return header < records.size() ? records[header].cells.size() : 0; }
};

class CsvLooks {
 public:
  explicit CsvLooks(const Batch& batch) : batch_(batch) {}

  std::string text(const Cell& cell) const {
    std::string scratch;
    return std::string(trim(batch_.text_of(cell, scratch)));
  }

  /// Gives the text without decoding it, which is enough to tell its look.
  std::string_view view(const Cell& cell) const {
    const std::string_view raw = batch_.raw(cell);
    return trim(cell.kind == CellKind::csv_quoted ? raw.substr(1, raw.size() - 2) : raw);
  }

  RowTexts views(const CsvRecord& record) const {
    RowTexts row;
    row.reserve(record.cells.size());
    for (const Cell& cell : record.cells) row.push_back(view(cell));
    return row;
  }

  std::string_view line(const CsvRecord& record) const { return batch_.raw({record.begin, record.end}); }

  std::size_t filled(const CsvRecord& record) const {
    return static_cast<std::size_t>(
        std::count_if(record.cells.begin(), record.cells.end(), [&](const Cell& cell) { return !view(cell).empty(); }));
  }

  /// Counts the cells up to the last that is filled.
  std::size_t used(const CsvRecord& record) const {
    std::size_t count = record.cells.size();
    while (count != 0 && view(record.cells[count - 1]).empty()) --count;
    return count;
  }

  bool is_empty(const CsvRecord& record) const { return !record.unclosed_quote && used(record) == 0; }

  bool ends_empty(const CsvRecord& record) const {
    return record.cells.size() > 1 && !record.unclosed_quote && view(record.cells.back()).empty();
  }

  bool has_backslash_quote(const CsvRecord& record) const {
    return line(record).find("\\\"") != std::string_view::npos;
  }

  bool has_value(const CsvRecord& record) const {
    return std::any_of(record.cells.begin(), record.cells.end(),
                       [&](const Cell& cell) { return is_value(look_of(view(cell))); });
  }

  /// Tells whether the record holds names, and not values. Years are names too.
  bool has_names(const CsvRecord& record) const {
    std::size_t years = 0;
    for (const Cell& cell : record.cells) {
      const std::string_view text = view(cell);
      const bool is_year = is_in_range_of_years(text) && std::all_of(text.begin(), text.end(), is_digit);
      if (!is_year && is_among(look_of(text), Look::number, Look::date)) return false;
      years += is_year ? 1 : 0;
    }
    return years != 1 && !record.unclosed_quote;
  }

  /// A spreadsheet pads a title, and the blank line below it, with separators.
  bool could_be_title(const CsvRecord& record) const { return !record.unclosed_quote && used(record) == 1; }

  bool is_ruler(const CsvRecord& record) const { return is_ruler(line(record)); }

  static bool is_ruler(std::string_view line) {
    return line.find_first_not_of("-=_+|,;\t ") == std::string_view::npos &&
           (line.find("--") != std::string_view::npos || line.find("==") != std::string_view::npos ||
            line.find("__") != std::string_view::npos);
  }

 private:
  const Batch& batch_;
};

}}}  // namespace widen
