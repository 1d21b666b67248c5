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
#include "widen/parse/csv_table_top.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CsvLayoutFinder {
 public:
  /// `sample` is the same for every chunking of the input, so the layout is too.
  CsvLayoutFinder(const Options& options, const Batch& batch, std::string_view sample, bool last, bool finds_top)
      : options_(options),
        batch_(batch),
        looks_(batch),
        sample_(sample),
        last_(last),
        finds_top_(finds_top),
        scanner_(options) {}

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

 private:
  static constexpr std::size_t sampled_records = 60;
  static constexpr std::size_t table_records = 200;  ///< Some dozens may stand above the table.
  static constexpr std::array<const char*, 4> usual_separators{",", ";", "\t", "|"};

  CsvReading read_with(const std::string& separator) {
    // Tried first because `"a", "b"` has its quotes at the start of a cell only if the space belongs to the separator.
    if (has_header() && separator.back() != ' ' && has_space_after(separator)) {
      CsvReading spaced = read_with(CsvDialect{separator, true});
      if (spaced.width() > 1 && header_is_spaced(spaced)) return spaced;
    }
    return read_with(CsvDialect{separator, false});
  }

  bool has_header() const { return options_.header.value_or(true); }

  /// `find` would stop at every separator, which for small files takes longer than reading them.
  bool has_space_after(const std::string& separator) const {
    const char last = separator.back();
    std::uint8_t found = 0;
    for (std::size_t at = 1; at < sample_.size(); ++at)
      found |= static_cast<std::uint8_t>(int{sample_[at - 1] == last} & int{sample_[at] == ' '});
    return found != 0 && sample_.find(separator + " ") != std::string_view::npos;
  }

  bool header_is_spaced(const CsvReading& reading) const {
    const std::vector<Cell>& cells = reading.records[reading.header].cells;
    return std::all_of(cells.begin() + 1, cells.end(),
                       [&](const Cell& cell) { return sample_[cell.begin - 1] == ' '; });
  }

  CsvReading read_with(const CsvDialect& dialect) {
    scanner_.open(*batch_.window.kernels, sample_, last_, dialect);
    if (std::optional<CsvReading> table = finds_top_ ? read_table(dialect) : std::nullopt) return *std::move(table);
    CsvReading reading{dialect, records_from(0, sampled_records), 0, {}};
    rate(reading);
    if (has_header() && options_.separator.empty() && !shares_another_separator(reading)) skip_titles(reading);
    if (finds_top_) rate_cover(reading);
    return reading;
  }

  std::vector<CsvRecord> records_from(std::uint32_t at, std::size_t most) {
    std::vector<CsvRecord> records;
    for (CsvRecord record; at < sample_.size() && records.size() < most && scanner_.scan(at, record);
         at = record.next) {
      if (!record.comment && (!records.empty() || !scanner_.is_blank_line(record))) records.push_back(record);
    }
    return records;
  }

  /// The reading of `skipRows=auto`, if the sample bears one out.
  std::optional<CsvReading> read_table(const CsvDialect& dialect) {
    std::uint32_t below_comments = 0;
    std::uint32_t last_comment = 0;
    for (CsvRecord line; below_comments < sample_.size() && scanner_.scan_line(below_comments, line);
         below_comments = line.next) {
      if (sample_[below_comments] != '#' && line.begin != line.end) break;
      if (line.begin != line.end) last_comment = line.begin;
    }
    CsvReading reading{dialect, records_from(below_comments, table_records), 0, {}};
    const bool has_comments = sample_[last_comment] == '#' && below_comments != 0;
    if (reading.records.empty()) return std::nullopt;
    const CsvTableTop top(looks_, reading.records, has_comments);
    std::optional<std::size_t> header = top.first_record();
    if (!header && has_comments && (sample_.starts_with("# ") || sample_.starts_with("##"))) header = 0;
    if (!header) return std::nullopt;
    reading.header = *header;

    // A header may begin with `#` too, and so may the rows.
    const std::vector<CsvRecord> comment =
        has_comments && *header == 0 ? records_from(last_comment, 1) : std::vector<CsvRecord>();
    if (!comment.empty() && comment[0].cells.size() == reading.width() && reading.width() > 1) {
      const bool has_own_header = top.has_names(reading.records[0]);
      const bool is_above_numbers = reading.records.size() > 1 && looks_.has_number(reading.records[1]);
      if (!sample_.starts_with("# ") && !(has_own_header && is_above_numbers) &&
          records_from(0, 1).at(0).cells.size() == reading.width())
        return std::nullopt;
      if (!has_own_header && top.has_names(comment[0]) && has_header())
        reading.records.insert(reading.records.begin(), comment[0]);
    }
    rate(reading);
    rate_cover(reading);
    return reading;
  }

  /// The best separator is the one whose table takes in most of the lines. Commas that only stand between digits may be
  /// decimal ones, so they also lose to a separator that a few odd quotes have cost some lines.
  void rate_cover(CsvReading& reading) const {
    double lines = 0;
    double covered = 0;
    bool is_decimal_comma = reading.dialect.separator == ",";
    for (std::size_t i = 0; i < reading.records.size() && (i < reading.header + sampled_records); ++i) {
      const CsvRecord& record = reading.records[i];
      if (scanner_.is_blank_line(record)) continue;
      ++lines;
      const std::size_t size = record.cells.size();
      const bool trails =
          (size == reading.width() + 1 && looks_.ends_empty(record)) ||
          (size + 1 == reading.width() && size > 1 && looks_.ends_empty(reading.records[reading.header]));
      if (i < reading.header || record.unclosed_quote || (size != reading.width() && !trails)) continue;
      // A quote after a backslash speaks for another escape, and not against the separator.
      covered += record.stray_quote && !looks_.has_backslash_quote(record) ? 0.9 : 1;
      for (std::size_t cell = 1; cell < size && is_decimal_comma; ++cell) {
        const std::uint32_t after = record.cells[cell].begin;
        is_decimal_comma =
            after > 1 && after < sample_.size() && is_digit(sample_[after]) && is_digit(sample_[after - 2]);
      }
    }
    reading.agreement = covered > 1 ? 1 : reading.agreement;
    reading.score = covered / std::max(lines, 1.0) * (is_decimal_comma ? 0.6 : 1);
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
    const auto is_phrase = [&](std::size_t at) {
      return looks_.text(records[at].cells[0]).find(' ') != std::string::npos;
    };
    return looks_.has_number(records[header + 1]) || (is_phrase(0) && !is_phrase(header));
  }

  /// Moves the header down past titles, as far as the rows below bear that out.
  void skip_titles(CsvReading& reading) const {
    const std::vector<CsvRecord>& records = reading.records;
    CsvReading best;
    best.score = -1;
    std::vector<std::size_t> titles;
    bool after_blank = false;
    for (std::size_t at = 0; at < records.size(); ++at) {
      const std::size_t filled = looks_.filled(records[at]);
      if (filled == 0 && !records[at].unclosed_quote) {
        after_blank = true;
        continue;
      }
      const bool names = !looks_.has_number(records[at]);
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
      if (!looks_.could_be_title(records[at])) break;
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
  CsvLooks looks_;
  std::string_view sample_;
  bool last_;
  bool finds_top_;
  CsvScanner scanner_;
};

}}}  // namespace widen
