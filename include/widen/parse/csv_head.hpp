// Reads what stands above the rows of a CSV file: skipped lines, a `sep=` line, titles and the header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/parse/batch.hpp"
#include "widen/parse/csv_layout.hpp"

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
      CsvLayoutFinder finder(options_, batch, window.text.substr(0, size), whole);
      const Result<CsvReading> reading = finder.find(separator_);
      WIDEN_TRY(reading);
      const bool can_grow = window.text.size() > size || (!window.last && !window.full);
      if (!whole && can_grow && reading->records.size() < (size < large_sample ? 4 : 1)) continue;
      if (reading->width() == 0) return whole ? window.text.size() : 0;
      return take_header(batch, finder, *reading, layout.emplace());
    }
  }

 private:
  /// From this size on the header alone will do, since each sample is read once for every separator.
  static constexpr std::size_t large_sample = std::size_t{1} << 20U;

  bool skips(std::string_view line, Batch& batch) {
    if (lines_read_ < options_.skip_rows || (options_.comment != '\0' && line.starts_with(options_.comment)))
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

  Result<std::size_t> take_header(Batch& batch, const CsvLayoutFinder& finder, const CsvReading& reading,
                                  CsvLayout& layout) const {
    const Window& window = batch.window;
    const CsvRecord& header = reading.records[reading.header];
    if (header.cells.size() > options_.max_columns) return window.at(header.begin, too_many_fields(options_));
    layout.dialect = reading.dialect;
    layout.line_end = window.text.substr(header.end, header.next - header.end);
    layout.header_line = window.line_at(header.begin);
    report(batch, finder, reading);
    if (!options_.header.value_or(true)) {
      layout.names = options_.column_names;
      const std::size_t unnamed = layout.names.empty() ? header.cells.size() + (header.unclosed_quote ? 1 : 0) : 0;
      for (std::size_t i = 0; i < unnamed; ++i) layout.names.push_back(positional_name(i));
      return 0;
    }
    if (header.unclosed_quote) {
      return window.at(header.begin, input_error(errors::malformed_header, "A quote in the header is never closed",
                                                 "Close it, or pass over the line with skipRows"));
    }
    for (const Cell& cell : header.cells) layout.names.push_back(finder.name_in(cell));
    layout.names = distinct_names(std::move(layout.names));
    return header.next;
  }

  void report(Batch& batch, const CsvLayoutFinder& finder, const CsvReading& reading) const {
    for (const std::size_t title : reading.titles) {
      const CsvRecord& record = reading.records[title];
      batch.notices.push_back("skipped line " + std::to_string(batch.window.line_at(record.begin)) + ", " +
                              cited(finder.name_in(record.cells[0])) +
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
