// Reads what stands above the rows of a CSV file: skipped lines, a `sep=` line, titles and the header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "widen/detail/sniff/csv_first_rows.hpp"
#include "widen/detail/sniff/csv_names.hpp"
#include "widen/detail/sniff/csv_separator.hpp"
#include "widen/detail/sniff/header.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CsvHead {
 public:
  explicit CsvHead(const Options& options) : options_(options), separator_(options.separator) {}

  /// Returns the bytes used, and sets `layout` once the rows begin.
  Result<std::size_t> read(Batch& batch, std::optional<CsvLayout>& layout) {
    Window& window = batch.window;
    CsvScanner scanner(options_);
    scanner.open(*window.kernels, window.text, window.last, {","});
    CsvRecord line;
    std::uint32_t at = 0;
    for (; at < window.text.size(); at = line.next) {
      if (!scanner.scan_line(at, line)) return at;
      if (lines_read_ == 0 && window.text.substr(line.end, line.next - line.end) == "\r") window.line_end = '\r';
      if (!skips(window.text.substr(at, line.end - at), batch)) break;
      ++lines_read_;
    }
    if (at != 0 || window.text.empty()) return at;

    for (std::size_t& size = sample_size_;; size *= 2) {
      const bool whole = window.last && window.text.size() <= size;
      if (window.text.size() < size && !window.last && !window.full) return 0;
      const auto read_sample = [&](bool finds_top) {
        return SeparatorFinder(options_, batch, window.text.substr(0, size), whole, finds_top).find(separator_);
      };
      WIDEN_ASSIGN(const CsvReading reading, read_sample(finds_lines_above(options_)));
      const bool can_grow = window.text.size() > size || (!window.last && !window.full);
      if (!whole && can_grow && reading.records.size() < (size < large_sample ? 4 : 1)) continue;
      if (reading.width() == 0) return whole ? window.text.size() : 0;
      if (may_have_lines_above(reading, window.text)) {
        const Result<CsvReading> other = read_sample(true);
        if (other && other->width() != 0 && other->records[other->header].begin > reading.records[reading.header].begin)
          BatchInternals::clues(batch).add(Sign::lines_above);
      }
      return take_header(batch, reading, layout.emplace());
    }
  }

 private:
  /// From this size on the header alone will do, since each sample is read once for every separator.
  static constexpr std::size_t large_sample = std::size_t{1} << 20U;

  bool skips(std::string_view line, Batch& batch) {
    if (lines_read_ < options_.skip_rows.count || (options_.comment != '\0' && line.starts_with(options_.comment)))
      return true;
    if (line.size() == 7 && line.front() == '"' && line.back() == '"') line = line.substr(1, 5);
    if (line.size() == 5 && equal_ignoring_case(line.substr(0, 4), "sep=") && line[4] != options_.quote &&
        !options_.line_separator.starts_with(line[4]) && (separator_.empty() || separator_ == line.substr(4))) {
      separator_ = line.substr(4);
      batch.notices.push_back("took the separator from the line " + cited(line));
      return true;
    }
    // A tab may be the separator, and a line of tabs then has cells.
    return line.find_first_not_of(' ') == std::string_view::npos && expects_header(options_);
  }

  /// Tells whether it is worth asking what `skipRows=auto` would find.
  bool may_have_lines_above(const CsvReading& reading, std::string_view text) const {
    return options_.tuning.clues != Clues::ignored && !finds_lines_above(options_) && options_.skip_rows.count == 0 &&
           (reading.agreement < 1 || reading.width() < 3 || text.starts_with('#') ||
            reading.records[reading.header].cells.back().begin == reading.records[reading.header].cells.back().end);
  }

  Result<std::size_t> take_header(Batch& batch, const CsvReading& reading, CsvLayout& layout) const {
    const Window& window = batch.window;
    const CsvLooks looks(batch);
    const std::span<const CsvRecord> records(reading.records);
    const bool may_have_header = options_.header.value_or(true);
    std::size_t top = reading.header;
    if (top != 0 && may_have_header && has_two_rows_of_names(looks, records, top - 1)) --top;
    const bool has_two_rows = may_have_header && options_.sniff && has_two_rows_of_names(looks, records, top);
    const std::size_t lowest = top + (has_two_rows ? 1 : 0);
    const CsvRecord& first = records[lowest];
    if (first.cells.size() > options_.max_columns) return window.at(first.begin, too_many_fields(options_));
    WIDEN_TRY(check_is_no_web_page(window, records[0]));
    layout.dialect = reading.dialect;
    layout.line_end = window.text.substr(first.end, first.next - first.end);
    layout.header_line = window.line_at(first.begin);
    layout.header_text = looks.line(first);
    layout.rows_to_skip = options_.skip_after_header;
    if (has_two_rows) layout.names = joined_names(looks, records[top], first);
    for (std::size_t i = 0; i < first.cells.size() && !has_two_rows; ++i)
      layout.names.push_back(looks.text(first.cells[i]));
    const bool lacks_a_name =
        may_have_header && avoids_misreadings(options_) && has_row_names(looks, records.subspan(lowest));
    if (lacks_a_name) layout.names.insert(layout.names.begin(), "");
    report(batch, reading, records[top]);

    CsvFirstRows rows(options_, batch, records.subspan(lowest + 1), layout);
    const RowTexts cells = looks.views(first);
    const bool has_header = has_two_rows || lacks_a_name ||
                            settle_header(cells, FirstRowJudge(cells, rows.rows(), layout.looks).verdict(), options_,
                                          BatchInternals::clues(batch), BatchInternals::file_clues(batch));
    if (has_header && first.unclosed_quote) {
      return window.at(first.begin, input_error(errors::malformed_header, "A quote in the header is never closed",
                                                "Close it, or pass over the line with skipRows"));
    }
    if (!has_header) {
      layout.header_text.clear();
      layout.names.assign(first.cells.size() + (first.unclosed_quote ? 1 : 0), "");
    }
    const bool has_given_names = !has_header && !options_.column_names.empty();
    layout.names = has_given_names ? options_.column_names : distinct_names(std::move(layout.names));
    rows.study(has_header,
               !has_given_names && looks.ends_empty(first) && (!has_two_rows || looks.ends_empty(records[top])));
    if (has_header) WIDEN_TRY(check_width(batch, first, rows.records(), layout));
    return has_header ? first.next : finds_lines_above(options_) && looks.filled(first) != 0 ? first.begin : 0;
  }

  /// A download that has failed often leaves the server's answer under the file's name.
  Status check_is_no_web_page(const Window& window, const CsvRecord& first) const {
    const std::string_view line = trim(window.text.substr(first.begin, first.end - first.begin));
    const auto begins = [&](std::string_view tag) { return equal_ignoring_case(line.substr(0, tag.size()), tag); };
    if (!options_.sniff || options_.allow_foreign_files ||
        !(begins("<html") || begins("<!doctype html") || begins("<?xml")))
      return {};
    return window.at(first.begin,
                     input_error(errors::foreign_file, "The file is a web page or XML, and no table: " + cited(line),
                                 "Get it again, or read it all the same with allowForeignFiles=true"));
  }

  /// Refuses a header that is too short for most rows, since nothing tells which of their columns it names.
  Status check_width(Batch& batch, const CsvRecord& header, std::span<const CsvRecord* const> rows,
                     const CsvLayout& layout) const {
    if (!avoids_misreadings(options_) || options_.mode.is_chosen() ||
        BatchInternals::clues(batch).has(Sign::single_quotes))
      return {};
    const CsvLooks looks(batch);
    const std::size_t width = layout.names.size() + (layout.header_trails ? 1 : 0);
    // Another escape may mend a row with odd quotes.
    const auto is_longer = [&](const CsvRecord* row) {
      return looks.used(*row) > width && !row->stray_quote && !looks.has_backslash_quote(*row);
    };
    const auto longer = std::count_if(rows.begin(), rows.end(), is_longer);
    if (longer < 2 || 2 * longer <= std::ssize(rows)) return {};
    const std::string skip = "skipRows=" + std::to_string(layout.header_line);
    return batch.window.at(header.begin, input_error(errors::malformed_header,
                                                     "The header " + cited(looks.line(header)) + " has " +
                                                         counted(width, "cell") + ", and most rows have more",
                                                     "If it is a title, pass over it with " + skip +
                                                         ". If it lacks names, read the rows by position with " + skip +
                                                         " and header=false. If the rows are not to be cut at " +
                                                         cited(layout.dialect.separator) + ", name another sep"));
  }

  static void report_lines_above(Batch& batch, const CsvRecord& header) {
    const std::string_view above = batch.window.text.substr(0, header.begin);
    const std::size_t texts_before = batch.passed_texts.size();
    for (std::size_t at = 0, end = 0; at < above.size(); at = end + 1) {
      end = std::min(above.find_first_of("\r\n", at), above.size());
      const std::string_view line = above.substr(at, end - at);
      if (line.find_first_not_of(" \t,;|\"") != std::string_view::npos)
        BatchInternals::pass_over(batch, "lines above the table", line, at);
    }
    const std::size_t lines = batch.passed_texts.size() - texts_before;
    if (lines == 0) return;
    batch.notices.push_back("passed over " + counted(lines, "line") + " above the table, from " +
                            cited(batch.passed_texts[texts_before].text));
  }

  void report(Batch& batch, const CsvReading& reading, const CsvRecord& top) const {
    const std::string& separator = reading.dialect.separator;
    if (separator == ";" || separator == ",")
      BatchInternals::clues(batch).add(separator == ";" ? Sign::semicolons : Sign::commas);
    // A comma in the only column may as well be a separator.
    if (separator == CsvDialect::no_separator) BatchInternals::clues(batch).add(Sign::commas);
    if (finds_lines_above(options_)) report_lines_above(batch, top);
    if (separator_.empty() && separator != "," && separator != CsvDialect::no_separator)
      batch.notices.push_back("took " + (reading.dialect.is_aligned ? "runs of spaces" : cited(separator)) +
                              " as the separator");
    if (reading.agreement < 0.5 && options_.column_names.empty() && !avoids_misreadings(options_)) {
      batch.notices.push_back("most rows are not as wide as the first, which has " + counted(reading.width(), "cell") +
                              ": see sep, quote and skipRows");
    }
  }

  const Options& options_;
  std::string separator_;
  std::uint64_t lines_read_ = 0;
  std::size_t sample_size_ = std::size_t{64} << 10U;
};

}}}  // namespace widen
