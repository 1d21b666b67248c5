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
    if (layout_->rows_to_skip + layout_->rows_of_units != 0) return read_top_rows(batch);
    if (layout_->has_ended) return pass_over_the_rest(batch);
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
    for (const std::size_t column : layout_->guarded_columns) BatchInternals::mark_as_text(*columns_[column]);
    batch.window.line_end = layout_->line_end == "\r" ? '\r' : '\n';
  }

  std::optional<CsvMarks> index_marks() const {
    const CsvDialect& dialect = layout_->dialect;
    const char escape = options_.escape == options_.quote ? '\0' : options_.escape;
    if (dialect.separator.size() != 1 || dialect != CsvDialect{dialect.separator} ||
        !layout_->guarded_columns.empty() || !options_.line_separator.empty() || options_.ignore_leading_white_space ||
        options_.ignore_trailing_white_space || (escape != '\0' && options_.comment != '\0') ||
        layout_->line_end.empty()) {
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
    while (rows != 0 && judge.may_be_no_row_if_last(line_of(text, bounds + (rows - 1) * stride))) --rows;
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
  bool looks_at_rows() const { return skips_filler_rows(options_) || layout_->rows_trail; }

  WIDEN_INLINE std::string_view line_of(const char* text, const std::uint32_t* bounds) const {
    return {text + (bounds[0] + 1), bounds[row_width()] - (bounds[0] + 1)};
  }

  /// Tells whether an indexed row of the usual width is none that an option passes over, or that the layout refuses.
  WIDEN_INLINE bool is_plain_row(const CsvRows& rows, const char* text, const std::uint32_t* bounds) const {
    const std::size_t width = row_width();
    return rows.filler(line_of(text, bounds)) == nullptr &&
           (!layout_->rows_trail || bounds[width - 1] + 1 == bounds[width]);
  }

  std::string_view line(const Batch& batch) const { return batch.raw({record_.begin, record_.end}); }

  /// Gives true if the record is blank or a comment, or one that `skipFillerRows` passes over.
  bool passes_over(Batch& batch, const CsvRows& rows) const {
    if (record_.comment || (columns_.size() > 1 && record_.is_blank_in(batch.window.text))) return true;
    if (!skips_filler_rows(options_)) return false;
    const char* const filler = rows.filler(record_);
    if (filler != nullptr) add_passed_over(batch.passed_over, filler, 1);
    if (filler != nullptr || !rows.is_comment(record_)) return filler != nullptr;
    BatchInternals::pass_over(batch, "comment lines", line(batch), record_.begin);
    return true;
  }

  /// Takes the rows of `skipAfterHeader`, and those that may hold units.
  Result<Parsed> read_top_rows(Batch& batch) {
    const Window& window = batch.window;
    const CsvRows rows(options_, batch, *layout_);
    scanner_.open(*window.kernels, window.text, window.last, layout_->dialect);
    std::uint32_t at = 0;
    for (; layout_->rows_to_skip + layout_->rows_of_units != 0 && at < window.text.size() && scanner_.scan(at, record_);
         at = record_.next) {
      if (passes_over(batch, rows)) continue;
      if (layout_->rows_to_skip != 0) {
        BatchInternals::pass_over(batch, "rows below the header", line(batch), at);
        --layout_->rows_to_skip;
        continue;
      }
      WIDEN_TRY(set_aside(batch,
                          "it has words above values, and may hold units; skipAfterHeader=" +
                              std::to_string(layout_->rows_of_units--) + " passes over it, and 0 reads it",
                          false));
    }
    return Parsed{at};
  }

  Parsed pass_over_the_rest(Batch& batch) {
    const Window& window = batch.window;
    scanner_.open(*window.kernels, window.text, window.last, layout_->dialect);
    std::uint32_t at = 0;
    for (; at < std::min(window.text.size(), window.stop) && scanner_.scan_line(at, record_); at = record_.next) {
      if (!trim(line(batch)).empty()) BatchInternals::pass_over(batch, "lines of further tables", line(batch), at);
    }
    return {at, at >= window.stop};
  }

  /// Tells, without a scan, that the indexed record is no gap and that a plain row follows it. So it ends no table.
  bool stands_among_rows(const CsvRows& rows, const Window& window) const {
    const std::uint32_t* const next = uneven_.next_if_usual();
    return next != nullptr && !rows.is_break(record_) && is_plain_row(rows, window.text.data(), next) &&
           !rows.may_be_no_row_if_last(line_of(window.text.data(), next));
  }

  /// A row at a time: from `uneven_` if `is_indexed`, and else from the scanner.
  Result<Parsed> read_rows(Batch& batch, bool is_indexed) {
    const Window& window = batch.window;
    const bool finds_end = finds_lines_below(options_) && columns_.size() > 1;
    if (!is_indexed || finds_end) scanner_.open(*window.kernels, window.text, window.last, layout_->dialect);
    const CsvRows rows(options_, batch, *layout_);
    TableEndFinder finder(options_, batch, scanner_, rows, *layout_);
    TableEnd end = options_.skip_footer.count == 0 ? TableEnd() : finder.counted();
    const bool takes_any_row = !looks_at_rows();
    footer_lines_ = 0;
    std::uint32_t at = 0;
    // The end of a table is judged as a whole, so the split that sees its start takes all of it.
    for (; at < window.text.size() && at < end.next_table && (at < window.stop || end.is_certain); at = record_.next) {
      if (is_indexed && end.is_certain && at >= end.begin) {
        is_indexed = false;  // The last line may have no line end.
        uneven_.fill(batch, columns_, true);
      }
      if (!(is_indexed ? uneven_.next(record_) : scanner_.scan(at, record_))) break;
      if (is_indexed && uneven_.width() == row_width() && at < end.begin &&
          (takes_any_row || is_plain_row(rows, window.text.data(), uneven_.bounds())) &&
          !rows.may_be_no_row_if_last(line(batch))) {
        uneven_.keep();
        batch.add(batch.root(), {record_.begin, record_.end, 0, CellKind::object});
        continue;
      }
      if (is_indexed) uneven_.read_cells(record_, static_cast<std::size_t>(options_.max_columns + 1));
      // The scanner has stopped inside such a line, so it can be no filler either: its rest would pass for further
      // lines.
      if (record_.cells.size() > options_.max_columns) return window.at(record_.begin, too_many_fields(options_));
      if (finds_end && at >= end.checked && !(is_indexed && stands_among_rows(rows, window)) &&
          finder.may_begin_end(record_))
        end = finder.found_from(at);
      if (at >= end.begin && !end.is_certain) break;
      if (!passes_over(batch, rows)) WIDEN_TRY(add_record(batch, rows, end, is_indexed));
    }
    if (is_indexed) uneven_.fill(batch, columns_, false);
    if (footer_lines_ != 0) report_footer(batch, finds_end);
    if (at >= end.next_table) WIDEN_TRY(end_table(window, at));
    return Parsed{at, at >= window.stop && !end.is_certain};
  }

  Status add_record(Batch& batch, const CsvRows& rows, const TableEnd& end, bool is_indexed) {
    const std::uint32_t at = record_.begin;
    const bool whole = rows.is_whole(record_);
    if (at >= end.footer && (!whole || options_.skip_footer.count != 0 || rows.is_padded_note(record_))) {
      if (footer_lines_++ == 0) first_footer_line_ = cited(line(batch));
      BatchInternals::pass_over(batch, "lines below the table", line(batch), at);
      return {};
    }
    if (options_.tuning.clues != Clues::ignored) note_clues(batch, rows, whole);
    const bool is_last = whole && at >= end.doubt;
    const std::string doubt =
        is_last ? std::string(rows.holds_totals(record_) ? "it may hold totals" : "it may be a note") +
                      ", since it ends the table; skipFooter=0 reads it as a row"
                : doubt_about_cells(rows, whole);
    if (doubt.empty()) return add_row(batch, whole, is_indexed);
    if (is_indexed && options_.mode == ParseMode::permissive) uneven_.keep_without_cells();
    return set_aside(batch, doubt, !is_last);
  }

  /// Gives why the cells of the record may not be in their columns, or nothing.
  std::string doubt_about_cells(const CsvRows& rows, bool whole) const {
    if (!avoids_misreadings(options_)) return {};
    if (record_.unclosed_quote) return "a quote is never closed";
    if (!whole && !rows.fits_columns(record_)) return wrong_width(record_.cells.size());
    if (rows.has_separator_in_stray_quotes(record_)) return "text follows a closing quote, so its cells are in doubt";
    return rows.has_swallowed_rows(record_) && whole ? "a quote joins lines that would each be a whole row" : "";
  }

  /// Makes the record a malformed one.
  Status set_aside(Batch& batch, std::string reason, bool is_spoiled) const {
    WIDEN_TRY(batch.add_malformed(record_.begin, record_.end, std::move(reason)));
    batch.malformed.back().is_spoiled = is_spoiled;
    return {};
  }

  void report_footer(Batch& batch, bool was_found) const {
    if (was_found) BatchInternals::clues(batch).footer_lines = footer_lines_;
    batch.notices.push_back("passed over " + counted(footer_lines_, "line") + " below the table, from " +
                            first_footer_line_);
  }

  Status end_table(const Window& window, std::uint32_t header) {
    layout_->has_ended = true;
    if (options_.first_table) return {};
    const std::string_view rest = window.text.substr(header);
    return window.at(header,
                     input_error(errors::ambiguous_table,
                                 "A second table begins with " + cited(rest.substr(0, rest.find_first_of("\r\n"))),
                                 "Read the first with firstTable=true, or the second with skipRows=" +
                                     std::to_string(window.line_at(header) - 1)));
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
    if (record_.stray_quote || record_.unclosed_quote) clues.add(Sign::odd_quotes);
    if (rows.has_swallowed_rows(record_)) clues.add(Sign::swallowed_rows);
    if (!whole && rows.is_split_number(record_)) clues.add(Sign::split_numbers);
  }

  /// An indexed row gives the header's columns their cells later.
  Status add_row(Batch& batch, bool whole, bool is_indexed) {
    const std::size_t width = record_.cells.size();
    for (const std::size_t column : layout_->guarded_columns) {
      if (column < width)
        record_.cells[column] = unguarded(batch, record_.cells[column]).value_or(record_.cells[column]);
    }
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
    return set_aside(batch, record_.unclosed_quote ? "a quote is never closed" : wrong_width(width), false);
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
  std::uint64_t footer_lines_ = 0;  ///< The batch at hand has passed over so many.
  std::string first_footer_line_;
};

}}}  // namespace widen
