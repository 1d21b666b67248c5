// Reads what stands above the rows of a CSV file: skipped lines, a `sep=` line, titles and the header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "widen/detail/sniff/csv_first_rows.hpp"
#include "widen/detail/sniff/csv_separator.hpp"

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
    return line.find_first_not_of(' ') == std::string_view::npos && options_.header.value_or(true);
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
    const CsvRecord& header = reading.records[reading.header];
    const bool has_header = options_.header.value_or(true);
    if (header.cells.size() > options_.max_columns) return window.at(header.begin, too_many_fields(options_));
    layout.dialect = reading.dialect;
    layout.line_end = window.text.substr(header.end, header.next - header.end);
    layout.header_line = window.line_at(header.begin);
    layout.rows_to_skip = options_.skip_after_header;
    report(batch, reading);
    if (!has_header) {
      layout.names = options_.column_names;
      const std::size_t unnamed = layout.names.empty() ? header.cells.size() + (header.unclosed_quote ? 1 : 0) : 0;
      for (std::size_t i = 0; i < unnamed; ++i) layout.names.push_back(positional_name(i));
    } else if (header.unclosed_quote) {
      return window.at(header.begin, input_error(errors::malformed_header, "A quote in the header is never closed",
                                                 "Close it, or pass over the line with skipRows"));
    } else {
      for (const Cell& cell : header.cells) layout.headings.push_back(looks.text(cell));
      layout.names = distinct_names(layout.headings);
      layout.header_text = looks.line(header);
    }
    const bool names_columns = has_header || options_.column_names.empty();
    CsvFirstRows(options_, batch, std::span(reading.records).subspan(reading.header + (has_header ? 1 : 0)), layout)
        .study(names_columns && looks.ends_empty(header));
    return has_header ? header.next : finds_lines_above(options_) && looks.filled(header) != 0 ? header.begin : 0;
  }

  void report_lines_above(Batch& batch, const CsvRecord& header) const {
    const std::string_view above = trim(batch.window.text.substr(0, header.begin));
    if (above.empty()) return;
    const std::uint64_t lines = batch.window.line_at(header.begin) - batch.window.start.line;
    add_passed_over(batch.passed_over, "lines above the table", lines);
    batch.notices.push_back("passed over " + std::to_string(lines) + (lines == 1 ? " line" : " lines") +
                            " above the table, from " + cited(above.substr(0, above.find_first_of("\r\n"))));
  }

  void report(Batch& batch, const CsvReading& reading) const {
    if (reading.dialect.separator == ";") BatchInternals::clues(batch).add(Sign::semicolons);
    if (finds_lines_above(options_)) report_lines_above(batch, reading.records[reading.header]);
    for (const std::size_t title : finds_lines_above(options_) ? std::span<const std::size_t>() : reading.titles) {
      const CsvRecord& record = reading.records[title];
      batch.notices.push_back("skipped line " + std::to_string(batch.window.line_at(record.begin)) + ", " +
                              cited(CsvLooks(batch).text(record.cells[0])) +
                              ", as a title (with sep given, it is the header)");
    }
    if (separator_.empty() && reading.dialect.separator != ",") {
      batch.notices.push_back("took " + cited(reading.dialect.separator) + " as the separator");
    }
    if (reading.agreement < 0.5 && options_.column_names.empty()) {
      batch.notices.push_back("most rows are not as wide as the first, which has " + std::to_string(reading.width()) +
                              (reading.width() == 1 ? " cell" : " cells") + ": see sep, quote and skipRows");
    }
  }

  const Options& options_;
  std::string separator_;
  std::uint64_t lines_read_ = 0;
  std::size_t sample_size_ = std::size_t{64} << 10U;
};

}}}  // namespace widen
