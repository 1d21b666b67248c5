// Finds a CSV file's separator. Each usual one reads the first records, and the best score wins.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/sniff/csv_titles.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class SeparatorFinder {
 public:
  /// `sample` is the same for every chunking of the input, so the outcome is too.
  SeparatorFinder(const Options& options, const Batch& batch, std::string_view sample, bool last,
                  bool finds_lines_above)
      : options_(options),
        batch_(batch),
        sample_(sample),
        first_line_(sample.begin(), std::find_if(sample.begin(), sample.end(), is_line_end)),
        titles_(options, batch, sample, last, finds_lines_above) {}

  /// `given` is the separator from `sep` or a `sep=` line, if any.
  Result<CsvReading> find(const std::string& given) {
    if (given == "\\s+") return titles_.read(aligned());
    if (!given.empty()) return read_with(given);
    std::vector<CsvReading> readings = read_with_each();
    const auto rank = [](const CsvReading& reading) {
      return std::tuple(reading.width() > 1, reading.width() > 1 ? reading.score : 0, reading.width());
    };
    sort_stably(readings, [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
    if (readings.size() > 1 && readings[0].width() > 1 && rank(readings[0]) == rank(readings[1])) {
      return batch_.window.at(readings[0].records[readings[0].header].begin,
                              input_error(errors::ambiguous_separator,
                                          "The file reads equally well with " + cited(readings[0].dialect.separator) +
                                              " and with " + cited(readings[1].dialect.separator) + " as the separator",
                                          "Name it with sep"));
    }
    const bool has_one_column = readings[0].width() == 1 && options_.column_names.size() < 2;
    return has_one_column && avoids_misreadings(options_) ? without_separator(readings) : std::move(readings.front());
  }

 private:
  /// Tells whether the table begins on the first line, and takes in all the others.
  bool explains_all(const CsvReading& reading) const {
    return reading.score == 1 && reading.width() > 1 && reading.header == 0 && reading.records[0].begin == 0 &&
           reading.records[0].end == first_line_.size() && sample_[0] != '#';
  }

  /// A separator that the first line lacks must take that line for a title. It cannot win against one that explains
  /// all, and so is tried last.
  std::vector<CsvReading> read_with_each() {
    std::array<std::optional<CsvReading>, usual_separators.size()> found;
    bool is_explained = false;
    for (const bool is_in_first_line : {true, false}) {
      bool is_first = true;
      for (std::size_t i = 0; i < found.size() && (is_in_first_line || !is_explained); ++i) {
        const char separator = *usual_separators[i];
        if (separator == options_.quote || options_.line_separator.starts_with(separator)) continue;
        const bool is_tried = std::exchange(is_first, false) || sample_.find(separator) != std::string_view::npos;
        if (!is_tried || (first_line_.find(separator) != std::string_view::npos) != is_in_first_line) continue;
        is_explained = explains_all(found[i].emplace(read_with(usual_separators[i]))) || is_explained;
      }
    }
    std::vector<CsvReading> readings;
    for (std::optional<CsvReading>& reading : found) {
      if (reading) readings.push_back(*std::move(reading));
    }
    return readings;
  }

  CsvReading read_with(const std::string& separator) {
    CsvReading plain = titles_.read({separator});
    const bool has_spaces = separator.back() != ' ' && has_space_after(separator);
    // `"a", "b"` has its quotes at the start of a cell only if the space belongs to the separator.
    const bool may_be_spaced = !explains_all(plain) || first_line_.find(separator + " ") != std::string_view::npos;
    if (has_spaces && may_be_spaced && expects_header(options_)) {
      CsvReading spaced = titles_.read({separator, true, avoids_misreadings(options_)});
      if (spaced.width() > 1 && header_is_spaced(spaced)) return spaced;
    }
    if (!has_spaces || !avoids_misreadings(options_) || !has_space_before_quote(plain)) return plain;
    CsvReading lenient = titles_.read({separator, false, true});
    const auto has_odd_quote = [](const CsvRecord& record) { return record.stray_quote || record.unclosed_quote; };
    const bool is_better =
        lenient.score >= plain.score && std::none_of(lenient.records.begin(), lenient.records.end(), has_odd_quote);
    return std::move(is_better ? lenient : plain);
  }

  bool has_space_before_quote(const CsvReading& reading) const {
    const CsvLooks looks(batch_);
    const auto is_one = [&](const Cell& cell) {
      return cell.kind == CellKind::text && cell.begin < cell.end && sample_[cell.begin] == ' ' &&
             looks.view(cell).starts_with(options_.quote);
    };
    return std::any_of(reading.records.begin(), reading.records.end(), [&](const CsvRecord& record) {
      return std::any_of(record.cells.begin(), record.cells.end(), is_one);
    });
  }

  static CsvDialect aligned() { return {" ", false, false, true}; }

  /// Settles a file whose first line has no usual separator. It has aligned columns, or one column, or a first line
  /// that is too short for its rows, which the caller refuses.
  CsvReading without_separator(std::vector<CsvReading>& readings) {
    if (CsvReading columns = titles_.read(aligned()); has_aligned_columns(columns)) return columns;
    for (CsvReading& reading : readings) {
      const auto is_wide = [&](const CsvRecord& row) { return row.cells.size() > 1 && !is_one_value(row); };
      const auto wide = std::count_if(reading.records.begin(), reading.records.end(), is_wide);
      if (2 * wide >= std::ssize(reading.records) - static_cast<std::ptrdiff_t>(reading.header))
        return std::move(reading);
    }
    return titles_.read({CsvDialect::no_separator});
  }

  /// `12,50` is a number, and `late, damaged` a phrase.
  bool is_one_value(const CsvRecord& row) const {
    const CsvLooks looks(batch_);
    const auto follows_a_space = [&](const Cell& cell) { return cell.begin < cell.end && sample_[cell.begin] == ' '; };
    return std::all_of(row.cells.begin() + 1, row.cells.end(), follows_a_space) ||
           (row.cells.size() == 2 && is_spelled_number(trim(looks.line(row))));
  }

  /// Phrases have spaces too, so it takes rows of one width, typed columns, and more than the odd single space.
  bool has_aligned_columns(const CsvReading& reading) const {
    const CsvLooks looks(batch_);
    std::vector<RowTexts> rows;
    bool has_a_run = false;
    for (std::size_t at = reading.header; at < reading.records.size(); ++at) {
      const CsvRecord& record = reading.records[at];
      if (looks.is_empty(record) || looks.is_ruler(record)) continue;
      if (record.cells.size() != reading.width() || record.stray_quote) return false;
      has_a_run = has_a_run || trim(looks.line(record)).find("  ") != std::string_view::npos;
      if (at != reading.header) rows.push_back(looks.views(record));
    }
    const std::vector<Look> columns = looks_of_columns(rows, reading.width());
    const auto typed = std::count_if(columns.begin(), columns.end(), is_value);
    return reading.width() > 1 &&
           (has_a_run ? typed > 0 : typed > 2 && std::count(columns.begin(), columns.end(), Look::number) > 1);
  }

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

  const Options& options_;
  const Batch& batch_;
  std::string_view sample_;
  std::string_view first_line_;
  TitleFinder titles_;
};

}}}  // namespace widen
