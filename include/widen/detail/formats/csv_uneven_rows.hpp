// Reads rows from the vector index of a window in which they differ: in their width, or in their line end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/csv_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class UnevenRows {
 public:
  /// `index` has the boundary before the first cell, and then those of the text.
  void open(const Window& window, std::span<const std::uint32_t> index, char quote, std::size_t usual_width) {
    line_ends_.mark(*window.kernels, window.text, {'\r', '\n', '\n', '\n'}, false);
    usual_width_ = usual_width;
    text_ = window.text.data();
    quote_ = quote;
    next_ = index.data();
    last_ = &index.back();
    while (last_ != next_ && !is_line_end(text_[*last_])) --last_;
  }

  void clear() { kept_.clear(); }

  /// Goes on to the next row, and gives `record` its extent. It gives false if no row with a line end is left.
  WIDEN_INLINE bool next(CsvRecord& record) {
    if (next_ >= last_) return false;
    const std::uint32_t* end = next_ + (next_if_usual() != nullptr ? usual_width_ : 1);
    while (!is_line_end(text_[*end])) ++end;
    row_ = {next_, static_cast<std::size_t>(end - next_)};
    next_ = end + (text_[*end] == '\r' && text_[*end + 1] == '\n' ? 1 : 0);
    record.begin = row_.bounds[0] + 1;
    record.end = *end;
    record.next = *next_ + 1;
    return true;
  }

  /// Gives the boundaries of the row that comes next if it has the usual width, and otherwise null.
  WIDEN_INLINE const std::uint32_t* next_if_usual() const {
    const bool is_usual = next_ < last_ && usual_width_ <= static_cast<std::size_t>(last_ - next_) &&
                          next_[usual_width_] == line_ends_.next(*next_ + 1);
    return is_usual ? next_ : nullptr;
  }

  // Of that row.
  std::size_t width() const { return row_.width; }
  const std::uint32_t* bounds() const { return row_.bounds; }

  /// Completes the record, as the scanner would have.
  void read_cells(CsvRecord& record, std::size_t most) const {
    record.comment = record.unclosed_quote = record.stray_quote = false;
    record.cells.resize(std::min(row_.width, most));
    for (std::size_t i = 0; i < record.cells.size(); ++i) record.cells[i] = cell_of(row_, i, 0);
  }

  /// Makes it the batch's next row.
  void keep() { kept_.push_back(row_); }

  /// Makes it the batch's next row, and gives no column a cell of it.
  void keep_without_cells() { kept_.push_back({row_.bounds, 0}); }

  /// Gives the columns their cells. Those that every row has are read from an index, as in regular CSV, unless further
  /// rows are to follow.
  void fill(Batch& batch, std::span<Column* const> columns, bool has_further_rows) {
    if (kept_.empty()) return;
    std::size_t full = has_further_rows ? 0 : columns.size();
    for (const Row& row : kept_) full = std::min(full, row.width);
    const std::size_t stride = full + 1;
    std::uint32_t* const grid = grid_.room(kept_.size() * stride);
    for (std::size_t row = 0; row < kept_.size(); ++row) std::copy_n(kept_[row].bounds, stride, grid + row * stride);
    for (std::size_t i = 0; i < full; ++i)
      BatchInternals::set_grid(batch, *columns[i], {text_, grid + i, stride, 1}, kept_.size());
    for (std::size_t i = full; i < columns.size(); ++i) {
      for (std::size_t row = 0; row < kept_.size(); ++row) {
        if (i < kept_[row].width) batch.add(*columns[i], cell_of(kept_[row], i, row));
      }
    }
  }

 private:
  struct Row {
    const std::uint32_t* bounds;
    std::size_t width;
  };

  WIDEN_INLINE Cell cell_of(const Row& row, std::size_t i, std::size_t parent) const {
    return indexed_cell(text_, row.bounds[i] + 1, row.bounds[i + 1], parent, quote_);
  }

  const char* text_ = nullptr;
  char quote_ = '\0';
  ByteMarks line_ends_;
  std::size_t usual_width_ = 0;
  const std::uint32_t* next_ = nullptr;  ///< The boundary before the next row.
  const std::uint32_t* last_ = nullptr;  ///< The last line end.
  Row row_{};
  Buffer<Row> kept_;
  Buffer<std::uint32_t> grid_;
};

}}}  // namespace widen
