// Finds the record with which the table of a CSV file begins, and so the titles above it. Every preset asks here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/sniff/csv_preamble.hpp"
#include "widen/detail/sniff/csv_scores.hpp"
#include "widen/detail/sniff/csv_tables.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TitleFinder {
 public:
  TitleFinder(const Options& options, const Batch& batch, std::string_view sample, bool last, bool finds_titles)
      : options_(options),
        batch_(batch),
        looks_(batch),
        sample_(sample),
        last_(last),
        finds_titles_(finds_titles),
        scanner_(options) {}

  /// Reads the sample in one dialect, finds its header, and scores the outcome.
  CsvReading read(const CsvDialect& dialect) {
    scanner_.open(*batch_.window.kernels, sample_, last_, dialect);
    std::optional<CsvReading> reading = finds_titles_ ? below_preamble(dialect) : std::nullopt;
    if (!reading) {
      reading = {dialect, records_from(0, sampled_records)};
      if (finds_titles_ && expects_header(options_)) reading->header = below_a_lone_title(reading->records);
    }
    score_by_agreement(*reading, sample_);
    if (finds_titles_) score_by_cover(*reading, sample_, looks_);
    return *std::move(reading);
  }

 private:
  static constexpr std::size_t table_records = 200;  ///< Some dozens of records may stand above the table.

  std::vector<CsvRecord> records_from(std::uint32_t at, std::size_t most) {
    std::vector<CsvRecord> records;
    records.reserve(most);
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
    CsvReading reading{dialect, records_from(below_comments, table_records)};
    const bool has_comments = sample_[last_comment] == '#' && below_comments != 0;
    if (reading.records.empty()) return std::nullopt;
    std::optional<std::size_t> header = Preamble(looks_, reading.records, has_comments).first_record();
    if (!header && has_comments && (sample_.starts_with("# ") || sample_.starts_with("##"))) header = 0;
    if (!header) return std::nullopt;
    reading.header = table_above(looks_, reading.records, *header).value_or(*header);

    // A header may begin with `#` too, and so may the rows.
    const std::vector<CsvRecord> comment =
        has_comments && *header == 0 ? records_from(last_comment, 1) : std::vector<CsvRecord>();
    if (!comment.empty() && comment[0].cells.size() == reading.width() && reading.width() > 1) {
      const bool has_own_header = looks_.has_names(reading.records[0]);
      const bool is_above_values = reading.records.size() > 1 && looks_.has_value(reading.records[1]);
      if (!sample_.starts_with("# ") && !(has_own_header && is_above_values) &&
          records_from(0, 1).at(0).cells.size() == reading.width())
        return std::nullopt;
      if (!has_own_header && looks_.has_names(comment[0]) && expects_header(options_))
        reading.records.insert(reading.records.begin(), comment[0]);
    }
    return reading;
  }

  /// Finds the header below one title and a blank line, where no two rows of several cells show a table.
  std::size_t below_a_lone_title(const std::vector<CsvRecord>& records) const {
    std::size_t header = 1;
    while (header < records.size() && looks_.is_empty(records[header])) ++header;
    if (header < 2 || header >= records.size() || !looks_.could_be_title(records[0]) ||
        !looks_.has_names(records[header]))
      return 0;
    if (records[header].cells.size() > 1) return header + 1 == records.size() ? header : 0;
    // In a file of one column a blank line is a null, so a header, a null and a text look like a title above a header.
    // It takes values below the second text, or a phrase above a single word, to tell them apart.
    const auto is_phrase = [&](std::size_t at) {
      return looks_.view(records[at].cells[0]).find(' ') != std::string_view::npos;
    };
    const bool is_title =
        header + 1 < records.size() && (looks_.has_value(records[header + 1]) || (is_phrase(0) && !is_phrase(header)));
    return is_title ? header : 0;
  }

  const Options& options_;
  const Batch& batch_;
  CsvLooks looks_;
  std::string_view sample_;
  bool last_;
  bool finds_titles_;
  CsvScanner scanner_;
};

}}}  // namespace widen
