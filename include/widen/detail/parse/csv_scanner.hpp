// The careful CSV parser: one record at a time, in any dialect. The quick index in formats/csv_parser.hpp must agree
// with it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/cells.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/detail/parse/byte_marks.hpp"
#include "widen/detail/parse/csv_state.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct CsvRecord {
  std::vector<Cell> cells;  ///< There are at most one more than maxColumns.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;   ///< This lies before the line end.
  std::uint32_t next = 0;  ///< This lies after it.
  bool comment = false;
  bool unclosed_quote = false;
  bool stray_quote = false;  ///< Text follows a closing quote, so the quotes were taken as text.

  bool is_blank_in(std::string_view text) const {
    return cells.size() == 1 && !unclosed_quote && trim(text.substr(begin, end - begin)).empty();
  }
};

class CsvScanner {
 public:
  explicit CsvScanner(const Options& options)
      : options_(options), escape_(options.escape == '\0' ? options.quote : options.escape) {}

  void open(const Kernels& kernels, std::string_view text, bool last, const CsvDialect& dialect) {
    text_ = text;
    size_ = narrow(text.size());
    dialect_ = dialect;
    is_plain_ = dialect.separator.size() == 1 && dialect == CsvDialect{dialect.separator} && kernels.fast_lanes &&
                options_.line_separator.empty() && !options_.ignore_leading_white_space &&
                !options_.ignore_trailing_white_space;
    // A delimiter must be seen whole, and a CR together with the byte after it.
    const std::size_t reach = std::max({dialect.separator.size(), options_.line_separator.size(), std::size_t{2}});
    horizon_ = last ? size_ + 1 : narrow(text.size() + 1 - std::min(reach, text.size() + 1));
    marks_.mark(kernels, text, {dialect.separator[0], options_.quote, escape_, options_.line_separator.c_str()[0]});
  }

  /// Gives false if the text ends before the record does.
  bool scan(std::uint32_t at, CsvRecord& record) {
    record.cells.clear();
    record.begin = at;
    record.unclosed_quote = record.stray_quote = false;
    record.comment = options_.comment != '\0' && at < size_ && text_[at] == options_.comment;
    if (record.comment) return end_at(next_line_end(at), record);
    if (dialect_.is_aligned) at = skip_spaces(at);
    while (true) {
      if (is_plain_) at = scan_plain_cells(at, record);
      at = scan_cell(at, record);
      if (at >= horizon_) return false;
      if (record.unclosed_quote || at == size_ || line_end_size(at) != 0) return end_at(at, record);
      if (record.cells.size() > options_.max_columns) return end_at(at, record);
      at += narrow(dialect_.separator.size());
      if (dialect_.space_after_separator && at < size_ && text_[at] == ' ') ++at;
      if (!dialect_.is_aligned) continue;
      at = skip_spaces(at);
      if (at == size_ || line_end_size(at) != 0) return end_at(at, record);
    }
  }

  /// Takes a line without reading quotes.
  bool scan_line(std::uint32_t at, CsvRecord& record) const {
    record.begin = at;
    return end_at(next_line_end(at), record);
  }

  bool is_blank_line(const CsvRecord& record) const { return record.is_blank_in(text_); }

 private:
  bool end_at(std::uint32_t at, CsvRecord& record) const {
    record.end = at;
    record.next = at + line_end_size(at);
    return at < horizon_;
  }

  WIDEN_INLINE bool has(std::uint32_t at, const std::string& mark) const {
    return at < size_ && text_[at] == mark[0] && (mark.size() == 1 || text_.substr(at).starts_with(mark));
  }

  WIDEN_INLINE std::uint32_t line_end_size(std::uint32_t at) const {
    if (!options_.line_separator.empty())
      return has(at, options_.line_separator) ? narrow(options_.line_separator.size()) : 0;
    if (at >= size_ || !is_line_end(text_[at])) return 0;
    return text_[at] == '\r' && at + 1 < size_ && text_[at + 1] == '\n' ? 2 : 1;
  }

  WIDEN_INLINE bool ends_cell(std::uint32_t at) const {
    return at >= size_ || has(at, dialect_.separator) || line_end_size(at) != 0;
  }

  std::uint32_t next_line_end(std::uint32_t at) const {
    for (at = marks_.next(at); at < size_ && line_end_size(at) == 0;) at = marks_.next(at + 1);
    return at;
  }

  std::uint32_t skip_spaces(std::uint32_t at) const {
    while (at < size_ && text_[at] == ' ') ++at;
    return at;
  }

  std::uint32_t start_of_cell(std::uint32_t at) const {
    if (options_.ignore_leading_white_space) return skip_blanks(at);
    const std::uint32_t first = dialect_.spaces_before_quote ? skip_spaces(at) : at;
    return first != at && first < size_ && text_[first] == options_.quote ? first : at;
  }

  std::uint32_t skip_blanks(std::uint32_t at) const {
    while (!ends_cell(at) && is_blank(text_[at])) ++at;
    return at;
  }

  /// The offset after the closing quote, or 0 if there is none. Notes the first line end on the way.
  std::uint32_t close_quote(std::uint32_t at, std::uint32_t& line_end) const {
    for (at = marks_.next(at + 1); at < size_; at = marks_.next(at + 1)) {
      const char following = at + 1 < size_ ? text_[at + 1] : '\0';
      if (text_[at] == options_.quote) {
        if (following != options_.quote) return at + 1;
        ++at;
      } else if (text_[at] == escape_ && (following == options_.quote || following == escape_)) {
        ++at;
      } else if (line_end == size_ && line_end_size(at) != 0) {
        line_end = at;
        if (!options_.multi_line.value_or(true)) return 0;
      } else if (line_end != size_ && escape_ == options_.quote) {
        at = narrow(std::min<std::size_t>(text_.find(options_.quote, at), size_) - 1);
      }
    }
    return 0;
  }

  /// Takes cells for as long as a separator ends each, and no other marked byte stands in it. Returns where the next
  /// begins.
  WIDEN_INLINE std::uint32_t scan_plain_cells(std::uint32_t at, CsvRecord& record) const {
    const char* const text = text_.data();
    const char separator = dialect_.separator[0];
    const char quote = options_.quote;
    const std::uint32_t limit = std::min(size_, horizon_);
    for (std::uint64_t room = options_.max_columns - record.cells.size(); room != 0; --room) {
      std::uint32_t end = marks_.next(at);
      const bool is_quoted = end == at && end < limit && text[at] == quote && quote != '\0';
      if (is_quoted) {
        end = marks_.next(at + 1);
        if (end >= limit || text[end++] != quote) break;
      }
      if (end >= limit || text[end] != separator) break;
      record.cells.push_back({at, end, 0, is_quoted ? CellKind::csv_quoted : CellKind::text});
      at = end + 1;
    }
    return at;
  }

  /// Returns where the cell ends.
  WIDEN_INLINE std::uint32_t scan_cell(std::uint32_t at, CsvRecord& record) const {
    const std::uint32_t begin = start_of_cell(at);
    at = begin;
    if (options_.quote != '\0' && at < size_ && text_[at] == options_.quote) {
      std::uint32_t line_end = size_;
      const std::uint32_t closed = close_quote(at, line_end);
      at = closed == 0 ? size_ : skip_blanks(closed);
      if (closed != 0 && ends_cell(at)) {
        record.cells.push_back({begin, closed, 0, CellKind::csv_quoted});
        return at;
      }
      if (at >= horizon_ && (closed != 0 || options_.multi_line.value_or(true))) return at;
      // A quote that crosses a line and then closes nowhere, or mid-cell, was never meant to span lines.
      record.unclosed_quote = closed == 0 || line_end != size_;
      if (record.unclosed_quote) return line_end;
      record.stray_quote = true;
    }
    for (at = marks_.next(at); !ends_cell(at);) at = marks_.next(at + 1);
    std::uint32_t end = at;
    while (options_.ignore_trailing_white_space && end > begin && is_blank(text_[end - 1])) --end;
    record.cells.push_back({begin, end, 0, CellKind::text});
    return at;
  }

  const Options& options_;
  char escape_;
  CsvDialect dialect_;
  bool is_plain_ = false;
  ByteMarks marks_;
  std::string_view text_;
  std::uint32_t size_ = 0;
  std::uint32_t horizon_ =
      0;  ///< A cell that ends here or later is not certain: more text could make it end otherwise.
};

}}}  // namespace widen
