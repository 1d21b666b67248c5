// Finds a CSV file's separator, title lines and header from its first records.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/parse/batch.hpp"
#include "widen/parse/csv_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// One way to read the top of a file.
struct CsvReading {
  CsvDialect dialect;
  std::vector<CsvRecord> records;  ///< Without comments.
  std::size_t header = 0;          ///< Among the records; their count if there is none.
  std::vector<std::size_t> titles;
  double agreement = 1;  ///< The share of the later rows that are as wide as the header.
  double score = 0;

  std::size_t width() const { return header < records.size() ? records[header].cells.size() : 0; }
};

inline std::string positional_name(std::size_t index) { return "_c" + std::to_string(index); }

/// Blank names get their position, and duplicates their index.
inline std::vector<std::string> distinct_names(std::vector<std::string> names) {
  TextMap<std::size_t> uses;
  for (const std::string& name : names) ++uses[fold_case(name)];
  const auto stands_alone = [&](const std::string& name) { return !name.empty() && uses[fold_case(name)] == 1; };
  UniqueNames taken;
  for (const std::string& name : names) {
    if (stands_alone(name)) taken.reserve(name);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!stands_alone(names[i]))
      names[i] = taken.take(names[i].empty() ? positional_name(i) : names[i] + std::to_string(i));
  }
  return names;
}

class CsvLayoutFinder {
 public:
  /// `sample` is the same for every chunking of the input, so the layout is too.
  CsvLayoutFinder(const Options& options, const Batch& batch, std::string_view sample, bool last)
      : options_(options), batch_(batch), sample_(sample), last_(last), scanner_(options) {}

  /// `given` is the separator from `sep` or a `sep=` line, if any.
  Result<CsvReading> find(const std::string& given) {
    if (!given.empty()) return read_with(given);
    std::vector<CsvReading> readings;
    for (const char* separator : usual_separators) {
      const bool in_use = *separator == options_.quote || options_.line_separator.starts_with(separator);
      if (!in_use && (readings.empty() || sample_.find(*separator) != std::string_view::npos)) {
        readings.push_back(read_with(separator));
      }
    }
    const auto rank = [](const CsvReading& reading) {
      return std::tuple(reading.width() > 1, reading.width() > 1 ? reading.score : 0, reading.width());
    };
    std::stable_sort(readings.begin(), readings.end(), [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
    if (readings.size() > 1 && readings[0].width() > 1 && rank(readings[0]) == rank(readings[1])) {
      return batch_.window.at(readings[0].records[readings[0].header].begin,
                              input_error(errors::ambiguous_separator,
                                          "The file reads equally well with " + cited(readings[0].dialect.separator) +
                                              " and with " + cited(readings[1].dialect.separator) + " as the separator",
                                          "Name it with sep"));
    }
    return std::move(readings.front());
  }

  std::string name_in(const Cell& cell) const {
    std::string scratch;
    return std::string(trim(batch_.text_of(cell, scratch)));
  }

 private:
  static constexpr std::size_t sampled_records = 60;
  static constexpr std::array<const char*, 4> usual_separators{",", ";", "\t", "|"};

  CsvReading read_with(const std::string& separator) {
    // Tried first because `"a", "b"` has its quotes at the start of a cell only if the space belongs to the separator.
    if (has_header() && separator.back() != ' ' && sample_.find(separator + " ") != std::string_view::npos) {
      CsvReading spaced = read_with(CsvDialect{separator, true});
      if (spaced.width() > 1 && header_is_spaced(spaced)) return spaced;
    }
    return read_with(CsvDialect{separator, false});
  }

  bool has_header() const { return options_.header.value_or(true); }

  bool header_is_spaced(const CsvReading& reading) const {
    const std::vector<Cell>& cells = reading.records[reading.header].cells;
    return std::all_of(cells.begin() + 1, cells.end(),
                       [&](const Cell& cell) { return sample_[cell.begin - 1] == ' '; });
  }

  CsvReading read_with(const CsvDialect& dialect) {
    CsvReading reading;
    reading.dialect = dialect;
    scanner_.open(*batch_.window.kernels, sample_, last_, dialect);
    CsvRecord record;
    for (std::uint32_t at = 0; at < sample_.size() && reading.records.size() < sampled_records; at = record.next) {
      if (!scanner_.scan(at, record)) break;
      if (!record.comment && (!reading.records.empty() || !scanner_.is_blank_line(record))) {
        reading.records.push_back(record);
      }
    }
    rate(reading);
    if (has_header() && options_.separator.empty() && !shares_another_separator(reading)) skip_titles(reading);
    return reading;
  }

  void rate(CsvReading& reading) const {
    double rows = 0;
    double agreeing = 0;
    for (std::size_t i = reading.header + 1; i < reading.records.size(); ++i) {
      const CsvRecord& record = reading.records[i];
      if (scanner_.is_blank_line(record)) continue;
      ++rows;
      if (record.cells.size() == reading.width() && !record.unclosed_quote) agreeing += record.stray_quote ? 0.9 : 1;
    }
    reading.score = reading.agreement = rows == 0 ? 1 : agreeing / rows;
    if (reading.width() != 0 && reading.records[reading.header].stray_quote) reading.score -= 0.1;
  }

  std::size_t filled_cells(const CsvRecord& record) const {
    return static_cast<std::size_t>(std::count_if(record.cells.begin(), record.cells.end(),
                                                  [&](const Cell& cell) { return !name_in(cell).empty(); }));
  }

  /// A spreadsheet pads a title, and the blank line below it, with separators.
  bool could_be_title(const CsvRecord& record) const {
    return !record.unclosed_quote && filled_cells(record) == 1 && !name_in(record.cells[0]).empty();
  }

  bool has_number(const CsvRecord& record) const {
    return std::any_of(record.cells.begin(), record.cells.end(), [&](const Cell& cell) {
      const std::string text = name_in(cell);
      return std::any_of(text.begin(), text.end(), is_digit) &&
             text.find_first_not_of("0123456789+-.,:/ eETZ") == std::string::npos && !is_letter(text[0]);
    });
  }

  /// A first line is no title if it has another separator that every later line has too.
  bool shares_another_separator(const CsvReading& reading) const {
    return std::any_of(usual_separators.begin(), usual_separators.end(), [&](const char* other) {
      return reading.dialect.separator != other &&
             std::all_of(reading.records.begin(), reading.records.end(), [&](const CsvRecord& record) {
               return sample_.substr(record.begin, record.end - record.begin).find(other) != std::string_view::npos;
             });
    });
  }

  /// In a file of one column a blank line is a null, so a header, a null and a text look like a title above a header.
  /// It takes numbers below the second text, or a phrase above a single word, to tell them apart.
  bool is_title_of_one_column(const std::vector<CsvRecord>& records, std::size_t header) const {
    // A line that begins with a quote that is never closed has no cell.
    if (header + 1 == records.size() || records[header].cells.empty()) return false;
    const auto is_phrase = [&](std::size_t at) { return name_in(records[at].cells[0]).find(' ') != std::string::npos; };
    return has_number(records[header + 1]) || (is_phrase(0) && !is_phrase(header));
  }

  /// Moves the header down past titles, as far as the rows below bear that out.
  void skip_titles(CsvReading& reading) const {
    const std::vector<CsvRecord>& records = reading.records;
    CsvReading best;
    best.score = -1;
    std::vector<std::size_t> titles;
    bool after_blank = false;
    for (std::size_t at = 0; at < records.size(); ++at) {
      const std::size_t filled = filled_cells(records[at]);
      if (filled == 0 && !records[at].unclosed_quote) {
        after_blank = true;
        continue;
      }
      const bool names = !has_number(records[at]);
      if (at != 0 && (filled > 1 ? names || after_blank
                                 : names && after_blank && titles.size() == 1 && is_title_of_one_column(records, at))) {
        reading.header = at;
        rate(reading);
        if (reading.agreement >= 0.5) {
          best.header = at;
          best.titles = titles;
          best.score = reading.score - (after_blank ? 0.01 : 0.3);
        }
      }
      if (!could_be_title(records[at])) break;
      titles.push_back(at);
      after_blank = false;
    }
    reading.header = best.header;
    reading.titles = std::move(best.titles);
    rate(reading);
    if (reading.header != 0) reading.score = best.score;
  }

  const Options& options_;
  const Batch& batch_;
  std::string_view sample_;
  bool last_;
  CsvScanner scanner_;
};

}}}  // namespace widen
