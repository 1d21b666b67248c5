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

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A separator is judged by this many records from the header on.
inline constexpr std::size_t sampled_records = 60;
inline constexpr std::array<const char*, 4> usual_separators{",", ";", "\t", "|"};

/// Holds one way to read the top of a file.
struct CsvReading {
  CsvDialect dialect;
  std::vector<CsvRecord> records;  ///< Comments are left out.
  std::size_t header = 0;          ///< Among the records; their count if there is none.
  std::vector<std::size_t> titles;
  double agreement = 1;  ///< The share of the later rows that are as wide as the header.
  double score = 0;

  std::size_t width() const { return header < records.size() ? records[header].cells.size() : 0; }
};

/// A number, a date or a time, in any spelling that has no words.
inline bool looks_numeric(std::string_view text) {
  return std::any_of(text.begin(), text.end(), is_digit) &&
         text.find_first_not_of("0123456789+-.,:/ eETZ") == std::string::npos && !is_letter(text[0]);
}

class CsvLooks {
 public:
  explicit CsvLooks(const Batch& batch) : batch_(batch) {}

  std::string text(const Cell& cell) const {
    std::string scratch;
    return std::string(trim(batch_.text_of(cell, scratch)));
  }

  std::string_view line(const CsvRecord& record) const { return batch_.raw({record.begin, record.end}); }

  std::size_t filled(const CsvRecord& record) const {
    return static_cast<std::size_t>(
        std::count_if(record.cells.begin(), record.cells.end(), [&](const Cell& cell) { return !text(cell).empty(); }));
  }

  bool is_empty(const CsvRecord& record) const {
    return !record.unclosed_quote &&
           std::all_of(record.cells.begin(), record.cells.end(), [&](const Cell& cell) { return text(cell).empty(); });
  }

  bool ends_empty(const CsvRecord& record) const {
    return record.cells.size() > 1 && !record.unclosed_quote && text(record.cells.back()).empty();
  }

  bool has_backslash_quote(const CsvRecord& record) const {
    return line(record).find("\\\"") != std::string_view::npos;
  }

  bool has_number(const CsvRecord& record) const {
    return std::any_of(record.cells.begin(), record.cells.end(),
                       [&](const Cell& cell) { return looks_numeric(text(cell)); });
  }

  /// A spreadsheet pads a title, and the blank line below it, with separators.
  bool could_be_title(const CsvRecord& record) const {
    return !record.unclosed_quote && filled(record) == 1 && !text(record.cells[0]).empty();
  }

 private:
  const Batch& batch_;
};

}}}  // namespace widen
