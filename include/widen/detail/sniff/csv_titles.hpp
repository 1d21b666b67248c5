// Finds the record with which the table of a CSV file begins, and so the titles above it. Every preset asks here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/sniff/csv_preamble.hpp"
#include "widen/detail/sniff/csv_scores.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TitleFinder {
 public:
  /// A line of one cell may always be a title. With `takes_any_lines`, which is `skipRows=auto`, so may any other line.
  TitleFinder(const Options& options, const Batch& batch, std::string_view sample, bool last, bool takes_any_lines)
      : options_(options),
        batch_(batch),
        looks_(batch),
        sample_(sample),
        last_(last),
        takes_any_lines_(takes_any_lines),
        scanner_(options) {}

  /// Reads the sample in one dialect, finds its header, and scores the outcome.
  CsvReading read(const CsvDialect& dialect) {
    scanner_.open(*batch_.window.kernels, sample_, last_, dialect);
    if (std::optional<CsvReading> table = takes_any_lines_ ? below_preamble(dialect) : std::nullopt)
      return *std::move(table);
    CsvReading reading{dialect, records_from(0, sampled_records), 0, {}};
    score_by_agreement(reading, sample_);
    if (has_header() && options_.separator.empty() && !shares_another_separator(reading)) skip_titles(reading);
    if (takes_any_lines_) score_by_cover(reading, sample_, looks_);
    return reading;
  }

 private:
  static constexpr std::size_t table_records = 200;  ///< Some dozens of records may stand above the table.

  bool has_header() const { return options_.header.value_or(true); }

  std::vector<CsvRecord> records_from(std::uint32_t at, std::size_t most) {
    std::vector<CsvRecord> records;
    for (CsvRecord record; at < sample_.size() && records.size() < most && scanner_.scan(at, record);
         at = record.next) {
      if (!record.comment && (!records.empty() || !scanner_.is_blank_line(record))) records.push_back(record);
    }
    return records;
  }

  /// Gives the reading in which a table follows comments, pairs of key and value or other lines, if the sample bears
  /// one out.
  std::optional<CsvReading> below_preamble(const CsvDialect& dialect) {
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
    const Preamble top(looks_, reading.records, has_comments);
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
    score_by_agreement(reading, sample_);
    score_by_cover(reading, sample_, looks_);
    return reading;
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

  /// Moves the header down past titles, as far as the rows below bear that out. Each skip costs a little of the score,
  /// so that a separator which needs none wins among equals. Take this file:
  ///
  ///     Prices in May
  ///
  ///     name,price
  ///     bolt,4
  ///
  /// With `name,price` as the header the rows agree fully. A blank line sets the title off, so the score is 0.99.
  /// Without that line the first one might be the header after all, and the score is only 0.7.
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
        score_by_agreement(reading, sample_);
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
    score_by_agreement(reading, sample_);
    if (reading.header != 0) reading.score = best.score;
  }

  const Options& options_;
  const Batch& batch_;
  CsvLooks looks_;
  std::string_view sample_;
  bool last_;
  bool takes_any_lines_;
  CsvScanner scanner_;
};

}}}  // namespace widen
