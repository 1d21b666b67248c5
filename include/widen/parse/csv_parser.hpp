// The CSV format. A window of regular rows is read from a vector index; any other goes to the careful scanner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/parse/batch.hpp"
#include "widen/parse/csv.hpp"
#include "widen/parse/csv_head.hpp"
#include "widen/parse/csv_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CsvParser {
 public:
  using State = std::optional<CsvLayout>;

  explicit CsvParser(const Options& options) : options_(options), head_(options), scanner_(options) {}

  Result<Parsed> parse(Batch& batch) {
    if (!layout_) {
      const Result<std::size_t> used = head_.read(batch, layout_);
      WIDEN_TRY(used);
      if (layout_) list_columns(batch);
      if (!layout_ || *used != 0) return Parsed{*used};
    }
    list_columns(batch);
    if (batch.window.stop == 0) return Parsed{0, true};
    if (const std::size_t used = index_rows(batch); used != 0) return Parsed{used, used >= batch.window.stop};
    return scan_rows(batch);
  }

  const State& state() const { return layout_; }
  void resume(const State& state) { layout_ = state; }

  /// The likely start of the first record after the first byte of `text`, which comes from anywhere in a file.
  std::size_t guess_record(std::string_view text, std::string_view /*first_record*/) const {
    const std::string& custom = options_.line_separator;
    bool quoted = starts_in_quotes(text);
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == options_.quote && options_.quote != '\0') quoted = !quoted;
      if (quoted) continue;
      if (!custom.empty() && text.substr(at).starts_with(custom)) return at + custom.size();
      if (custom.empty() && is_line_end(text[at])) return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
    }
    return std::string_view::npos;
  }

 private:
  /// Guesses whether text from the middle of a file begins inside quotes. A quote with a separator or a line end on
  /// only one side shows whether it opens or closes, and the count of the quotes before it tells the rest.
  bool starts_in_quotes(std::string_view text) const {
    const char quote = options_.quote;
    const auto is_boundary = [&](char c) {
      return is_line_end(c) || layout_->dialect.separator.find(c) != std::string::npos;
    };
    bool odd = false;
    for (std::size_t at = text.find(quote); quote != '\0' && at < text.size() - 1; at = text.find(quote, at + 1)) {
      if (at != 0 && text[at - 1] != quote && text[at + 1] != quote &&
          is_boundary(text[at - 1]) != is_boundary(text[at + 1])) {
        return is_boundary(text[at + 1]) != odd;
      }
      odd = !odd;
    }
    return false;
  }

  void list_columns(Batch& batch) {
    if (columns_.empty() || generation_ != batch.generation()) {
      columns_.clear();
      for (const std::string& name : layout_->names) columns_.push_back(&batch.child(batch.root(), name));
      generation_ = batch.generation();
    }
    for (Column* column : columns_) batch.list(*column);
    batch.header_line = layout_->header_line;
    batch.window.line_end = layout_->line_end == "\r" ? '\r' : '\n';
  }

  std::optional<CsvMarks> index_marks() const {
    const CsvDialect& dialect = layout_->dialect;
    const char escape = options_.escape == options_.quote ? '\0' : options_.escape;
    if (dialect.separator.size() != 1 || dialect.space_after_separator || !options_.line_separator.empty() ||
        options_.ignore_leading_white_space || options_.ignore_trailing_white_space ||
        (escape != '\0' && options_.comment != '\0') || layout_->line_end.empty()) {
      return std::nullopt;
    }
    return CsvMarks{dialect.separator[0], options_.quote, escape != '\0' ? escape : options_.comment};
  }

  /// Returns the bytes used: none unless every whole row has the header's width and line end.
  std::size_t index_rows(Batch& batch) {
    const Window& window = batch.window;
    const std::optional<CsvMarks> marks = index_marks();
    // The index takes four bytes per byte of text, so a window that has grown for one huge record does without.
    if (!marks || !window.kernels->fast_lanes || window.text.size() > Window::usual_limit) return 0;
    const char* const text = window.text.data();
    const std::size_t size = window.text.size() - (window.text.ends_with('\r') ? 1 : 0);
    std::uint32_t* const bounds = index_.room(size + 1 + 2 * padding);
    bounds[0] = UINT32_MAX;  // The boundary before the first cell.
    const CsvIndex index = window.kernels->index_csv(text, size, *marks, bounds + 1);

    // CRLF is two boundaries around a cell that no column reads.
    const std::size_t end_size = layout_->line_end.size();
    const std::size_t stride = columns_.size() + end_size - 1;
    std::size_t rows = index.boundaries / stride;
    if (!index.regular || index.line_ends != rows * end_size) return 0;
    if (index.quoted_line_ends && !options_.multi_line.value_or(true)) return 0;
    const char line_end = layout_->line_end.back();
    for (const std::uint32_t* last = bounds + stride; last <= bounds + rows * stride; last += stride) {
      if (text[*last] != line_end || (end_size == 2 && (last[-1] + 1 != *last || text[last[-1]] != '\r'))) return 0;
    }
    while (rows > 1 && bounds[(rows - 1) * stride] + 1 >= window.stop) --rows;
    if (rows == 0) return 0;

    BatchInternals::set_grid(batch, batch.root(), {text, bounds, stride, 1}, rows);
    for (std::size_t i = 0; i < columns_.size(); ++i)
      BatchInternals::set_grid(batch, *columns_[i], {text, bounds + i, stride, 1}, rows);
    const std::size_t used = bounds[rows * stride] + 1;
    if (!index.quoted_line_ends) batch.window.note_lines(used, rows);
    return used;
  }

  Result<Parsed> scan_rows(Batch& batch) {
    const Window& window = batch.window;
    scanner_.open(*window.kernels, window.text, window.last, layout_->dialect);
    std::uint32_t at = 0;
    for (; at < window.text.size() && at < window.stop && scanner_.scan(at, record_); at = record_.next) {
      if (record_.comment || (columns_.size() > 1 && scanner_.is_blank_line(record_))) continue;
      WIDEN_TRY(add_row(batch));
    }
    return Parsed{at, at >= window.stop};
  }

  Status add_row(Batch& batch) {
    const std::size_t width = record_.cells.size();
    if (width > options_.max_columns) return batch.window.at(record_.begin, too_many_fields(options_));
    const bool whole = width == columns_.size() && !record_.unclosed_quote;
    const std::uint32_t row = narrow(batch.rows());
    for (std::size_t i = 0; i < width && (whole || options_.mode == ParseMode::permissive); ++i) {
      const Cell& cell = record_.cells[i];
      Column& column =
          i < columns_.size() ? *columns_[i] : batch.child(batch.root(), positional_name(i), Role::surplus);
      batch.add(column, {cell.begin, cell.end, row, cell.kind});
    }
    if (whole) {
      batch.add(batch.root(), {record_.begin, record_.end, 0, CellKind::object});
      return {};
    }
    return batch.add_malformed(record_.begin, record_.end,
                               record_.unclosed_quote
                                   ? "a quote is never closed"
                                   : "it has " + std::to_string(width) + (width == 1 ? " cell" : " cells") +
                                         " instead of " + std::to_string(columns_.size()));
  }

  const Options& options_;
  CsvHead head_;
  State layout_;
  std::vector<Column*> columns_;
  std::uint64_t generation_ = 0;
  Buffer<std::uint32_t> index_;
  CsvScanner scanner_;
  CsvRecord record_;
};

#ifdef WIDEN_IMPLEMENTATION
template class ParserHandle<CsvParser, std::optional<CsvLayout>>;
#endif

}  // namespace detail

}}  // namespace widen
