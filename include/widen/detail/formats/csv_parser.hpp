// The CSV format. A window whose quotes are regular is read from a vector index; any other goes to the careful scanner.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/formats/csv_head.hpp"
#include "widen/detail/formats/csv_uneven_rows.hpp"
#include "widen/detail/sniff/csv_footer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CsvParser {
 public:
  using State = std::optional<CsvLayout>;

  explicit CsvParser(const Options& options) : options_(options), head_(options), scanner_(options) {}

  Result<Parsed> parse(Batch& batch) {
    if (!layout_) {
      WIDEN_ASSIGN(const std::size_t used, head_.read(batch, layout_));
      if (layout_) list_columns(batch);
      if (!layout_ || used != 0) return Parsed{used};
    }
    list_columns(batch);
    if (layout_->rows_to_skip != 0) return skip_rows(batch);
    if (batch.window.stop == 0) return Parsed{0, true};
    const std::optional<CsvIndex> index = make_index(batch.window);
    uneven_.clear();
    if (!index) return read_rows(batch, false);
    if (const std::size_t used = take_even_rows(batch, *index); used != 0)
      return Parsed{used, used >= batch.window.stop};
    if (index->line_ends == 0 || options_.skip_footer.count != 0) return read_rows(batch, false);
    uneven_.open(batch.window, {index_.data(), index->boundaries + 1}, options_.quote, row_width());
    return read_rows(batch, true);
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
    BatchInternals::set_headings(batch, layout_->headings.empty() ? nullptr : &layout_->headings);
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

  /// Gives none if only the careful scanner can read the window.
  std::optional<CsvIndex> make_index(const Window& window) {
    const std::optional<CsvMarks> marks = index_marks();
    // The index takes four bytes per byte of text, so a window that has grown for one huge record does without.
    if (!marks || !window.kernels->fast_lanes || window.text.size() > Window::usual_limit) return std::nullopt;
    const std::size_t size = window.text.size() - (window.text.ends_with('\r') ? 1 : 0);
    std::uint32_t* const bounds = index_.room(size + 1 + 2 * padding);
    bounds[0] = UINT32_MAX;  // The boundary before the first cell.
    const CsvIndex index = window.kernels->index_csv(window.text.data(), size, *marks, bounds + 1);
    // In a TSV file such quotes are often stray ones, which the careful scanner looks into.
    const bool is_doubtful =
        index.quoted_line_ends && (!options_.multi_line.value_or(true) || marks->separator == '\t');
    return index.regular && !is_doubtful ? std::optional(index) : std::nullopt;
  }

  /// Returns the bytes used: none unless every whole row has the header's width and line end.
  std::size_t take_even_rows(Batch& batch, const CsvIndex& index) {
    const Window& window = batch.window;
    const char* const text = window.text.data();
    const std::uint32_t* const bounds = index_.data();
    // CRLF is two boundaries around a cell that no column reads.
    const std::size_t end_size = layout_->line_end.size();
    const std::size_t stride = row_width() + end_size - 1;
    std::size_t rows = index.boundaries / stride;
    if (index.line_ends != rows * end_size) return 0;
    const char line_end = layout_->line_end.back();
    for (const std::uint32_t* last = bounds + stride; last <= bounds + rows * stride; last += stride) {
      if (text[*last] != line_end || (end_size == 2 && (last[-1] + 1 != *last || text[last[-1]] != '\r'))) return 0;
    }
    const CsvRows judge(options_, batch, *layout_);
    for (std::size_t row = 0; row < rows && looks_at_rows(); ++row) {
      if (!is_plain_row(judge, text, bounds + row * stride)) return 0;
    }
    rows -= std::min<std::uint64_t>(rows, options_.skip_footer.count);
    while (rows > 1 && bounds[(rows - 1) * stride] + 1 >= window.stop) --rows;
    if (rows == 0) return 0;

    BatchInternals::set_grid(batch, batch.root(), {text, bounds, stride, 1}, rows);
    for (std::size_t i = 0; i < columns_.size(); ++i)
      BatchInternals::set_grid(batch, *columns_[i], {text, bounds + i, stride, 1}, rows);
    const std::size_t used = bounds[rows * stride] + 1;
    if (!index.quoted_line_ends) batch.window.note_lines(used, rows);
    return used;
  }

  std::size_t row_width() const { return columns_.size() + (layout_->rows_trail ? 1 : 0); }
  bool looks_at_rows() const {
    return skips_filler_rows(options_) || finds_lines_below(options_) || layout_->rows_trail;
  }

  /// Tells whether an indexed row of the usual width is none that an option passes over, or that the layout refuses.
  WIDEN_INLINE bool is_plain_row(const CsvRows& rows, const char* text, const std::uint32_t* bounds) const {
    const std::size_t width = row_width();
    const std::string_view line(text + (bounds[0] + 1), bounds[width] - (bounds[0] + 1));
    return rows.filler(line) == nullptr && !(finds_lines_below(options_) && rows.is_padded_note(line)) &&
           (!layout_->rows_trail || bounds[width - 1] + 1 == bounds[width]);
  }

  bool is_blank_or_comment(const Window& window) const {
    return record_.comment || (columns_.size() > 1 && record_.is_blank_in(window.text));
  }

  /// Counts the record if it is one that `skipFillerRows` passes over.
  bool passes_over_filler(Batch& batch, const CsvRows& rows) const {
    const char* const filler = skips_filler_rows(options_) ? rows.filler(record_) : nullptr;
    if (filler != nullptr) add_passed_over(batch.passed_over, filler, 1);
    return filler != nullptr;
  }

  Parsed skip_rows(Batch& batch) {
    const Window& window = batch.window;
    const CsvRows rows(options_, batch, *layout_);
    scanner_.open(*window.kernels, window.text, window.last, layout_->dialect);
    std::uint32_t at = 0;
    for (; layout_->rows_to_skip != 0 && at < window.text.size() && scanner_.scan(at, record_); at = record_.next) {
      if (is_blank_or_comment(window) || passes_over_filler(batch, rows)) continue;
      add_passed_over(batch.passed_over, "rows below the header", 1);
      --layout_->rows_to_skip;
    }
    return {at};
  }

  /// A row at a time: from `uneven_` if `is_indexed`, and else from the scanner.
  Result<Parsed> read_rows(Batch& batch, bool is_indexed) {
    const Window& window = batch.window;
    const bool finds_footer = finds_lines_below(options_) && columns_.size() > 1;
    if (!is_indexed || finds_footer) scanner_.open(*window.kernels, window.text, window.last, layout_->dialect);
    const CsvRows rows(options_, batch, *layout_);
    CsvFooterFinder finder(options_, batch, scanner_, rows, columns_.size() == 1);
    CsvFooter footer = options_.skip_footer.count == 0 ? CsvFooter() : finder.counted();
    const bool takes_any_row = !looks_at_rows();
    std::uint32_t at = 0;
    // A footer is judged as a whole, so the split that sees its start takes all of it.
    for (; at < window.text.size() && (at < window.stop || footer.ends_file); at = record_.next) {
      is_indexed = is_indexed && !(footer.ends_file && at >= footer.begin);  // Its last line may have no line end.
      if (!(is_indexed ? uneven_.next(record_) : scanner_.scan(at, record_))) break;
      if (is_indexed && uneven_.width() == row_width() && at < footer.begin &&
          (takes_any_row || is_plain_row(rows, window.text.data(), uneven_.bounds()))) {
        uneven_.keep();
        batch.add(batch.root(), {record_.begin, record_.end, 0, CellKind::object});
        continue;
      }
      if (is_indexed) uneven_.read_cells(record_, options_.max_columns + 1);
      // The scanner has stopped inside such a line, so it can be no filler either: its rest would pass for further
      // lines.
      if (record_.cells.size() > options_.max_columns) return window.at(record_.begin, too_many_fields(options_));
      if (finds_footer && at >= footer.checked && finder.may_be_in_footer(record_)) footer = finder.found_from(at);
      if (at >= footer.begin && !footer.ends_file) break;
      if (is_blank_or_comment(window) || passes_over_filler(batch, rows) || at >= footer.begin) continue;
      WIDEN_TRY(add_row(batch, rows, is_indexed));
    }
    uneven_.fill(batch, columns_);
    if (footer.ends_file && footer.lines != 0) {
      add_passed_over(batch.passed_over, "lines below the table", footer.lines);
      if (finds_footer) BatchInternals::clues(batch).footer_lines = footer.lines;
      batch.notices.push_back("passed over " + std::to_string(footer.lines) + (footer.lines == 1 ? " line" : " lines") +
                              " below the table, from " + footer.first_line);
    }
    return Parsed{at, at >= window.stop && !footer.ends_file};
  }

  /// Gives the name of the column below the separator that ends the header.
  std::string trailing_name() const {
    std::vector<std::string> names = layout_->names;
    names.emplace_back();
    return distinct_names(std::move(names)).back();
  }

  void note_clues(Batch& batch, const CsvRows& rows, bool whole) const {
    LayoutClues& clues = BatchInternals::clues(batch);
    if ((!whole || record_.stray_quote) && rows.has_escaped_quote(record_)) clues.add(Sign::backslash_quotes);
    if (rows.has_swallowed_rows(record_)) clues.add(Sign::swallowed_rows);
    if (!whole && rows.is_split_number(record_)) clues.add(Sign::split_numbers);
    if (!whole && !clues.has(Sign::loose_lines) && !rows.looks_like_a_row(record_, false)) clues.add(Sign::loose_lines);
  }

  /// An indexed row gives the header's columns their cells later.
  Status add_row(Batch& batch, const CsvRows& rows, bool is_indexed) {
    const std::size_t width = record_.cells.size();
    const bool whole = rows.is_whole(record_);
    if (options_.tuning.clues != Clues::ignored) note_clues(batch, rows, whole);
    const std::uint32_t row = narrow(batch.rows());
    const bool is_kept = whole || options_.mode == ParseMode::permissive;
    if (is_kept && is_indexed) uneven_.keep();
    for (std::size_t i = is_indexed ? columns_.size() : 0; i < width && is_kept; ++i) {
      const Cell& cell = record_.cells[i];
      if (i >= columns_.size() && whole && CsvLooks(batch).ends_empty(record_)) break;
      Column& column = i < columns_.size() ? *columns_[i]
                                           : batch.child(batch.root(), whole ? trailing_name() : positional_name(i),
                                                         whole ? Role::member : Role::surplus);
      batch.add(column, {cell.begin, cell.end, row, cell.kind});
    }
    if (whole) {
      batch.add(batch.root(), {record_.begin, record_.end, 0, CellKind::object});
      return {};
    }
    if (record_.unclosed_quote) return batch.add_malformed(record_.begin, record_.end, "a quote is never closed");
    return batch.add_malformed(record_.begin, record_.end, wrong_width(width));
  }

  std::string wrong_width(std::size_t width) const {
    std::string reason;
    reason.reserve(40);  // Ragged files need one for many of their rows.
    reason.append("it has ").append(std::to_string(width)).append(width == 1 ? " cell" : " cells");
    reason.append(" instead of ").append(std::to_string(row_width()));
    return reason;
  }

  const Options& options_;
  CsvHead head_;
  State layout_;
  std::vector<Column*> columns_;
  std::uint64_t generation_ = 0;
  Buffer<std::uint32_t> index_;
  CsvScanner scanner_;
  UnevenRows uneven_;
  CsvRecord record_;
};

}}}  // namespace widen
