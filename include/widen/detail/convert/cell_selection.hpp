// Which cells of a batch go to which slots of an output array.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <unordered_map>
#include <vector>

#include "widen/cells.hpp"
#include "widen/detail/base/sorting.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Neighbouring cells of a column that have one parent: one value, an array's items or a repeated XML element.
struct Run {
  const Column* column = nullptr;  ///< This is null where there is no value.
  std::uint32_t index = 0;
  std::uint32_t count = 0;

  WIDEN_INLINE Cell first() const { return (*column)[index]; }
  Run item(std::uint32_t position) const { return {column, index + position, 1}; }

  /// The run as one cell; several are an array.
  WIDEN_INLINE Cell as_cell() const {
    if (column == nullptr) return {};
    Cell cell = first();
    if (count != 1) cell = {cell.begin, (*column)[index + count - 1].end, cell.parent, CellKind::array};
    return cell;
  }
};

/// Lists for each slot of an output array the cells that fill it. Usually that is cell i of one column for slot i, and
/// then only the column is kept.
struct CellSelection {
  CellSelection() = default;
  explicit CellSelection(const Column& column) : whole(&column), size(column.size()) {}
  explicit CellSelection(std::span<const Run> list) : runs(list.data()), size(list.size()) {}

  const Column* whole = nullptr;
  const Run* runs = nullptr;
  std::size_t size = 0;

  WIDEN_INLINE Run operator[](std::size_t slot) const {
    return whole != nullptr ? Run{whole, narrow(slot), 1} : runs[slot];
  }
};

/// The column whose cells the selection has all, in their order, and no others. It gives null if there is none.
inline const Column* source_of_all(const CellSelection& selection) {
  if (selection.whole != nullptr) return selection.whole;
  const Column* column = nullptr;
  std::size_t next = 0;
  for (const Run& run : std::span(selection.runs, selection.size)) {
    if (run.column == nullptr) continue;
    if (column == nullptr) column = run.column;
    if (run.column != column || run.index != next) return nullptr;
    next += run.count;
  }
  return column != nullptr && next == column->size() ? column : nullptr;
}

/// The cells of a selection by slot, as lanes read them.
struct SelectedCells {
  const Column* column;
  const Cell* list;  ///< It is null for a column that is read straight from the index of regular CSV.
  Ranges ranges;

  WIDEN_INLINE Cell operator[](std::size_t slot) const { return list != nullptr ? list[slot] : (*column)[slot]; }
};

template <class Visit>
WIDEN_INLINE void for_each_run(const Column& column, Visit visit) {
  const std::uint32_t size = narrow(column.size());
  for (std::uint32_t at = 0, end = 0; at < size; at = end) {
    const std::uint32_t parent = column[at].parent;
    for (end = at + 1; end < size && column[end].parent == parent;) ++end;
    visit(parent, Run{&column, at, end - at});
  }
}

/// Holds what is inside each nested cell, in the order of the input. Built for a column when it is first asked about.
class Contents {
 public:
  void clear() {
    tables_.clear();
    last_column_ = nullptr;
  }

  /// Holds until `clear`.
  std::span<const Run> of(const Run& nested) {
    if (nested.column != last_column_) {
      last_column_ = nested.column;
      last_ = &tables_[nested.column];
      if (last_->starts.empty()) build(*nested.column, *last_);
    }
    return {last_->runs.data() + last_->starts[nested.index], last_->runs.data() + last_->starts[nested.index + 1]};
  }

 private:
  struct Table {
    std::vector<std::uint32_t> starts;
    std::vector<Run> runs;
  };

  static void build(const Column& column, Table& table) {
    std::vector<std::uint32_t>& starts = table.starts;
    starts.assign(column.size() + 2, 0);
    for (const Column* child : column.children())
      for_each_run(*child, [&](std::uint32_t parent, Run) { ++starts[parent + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    table.runs.resize(starts.back());
    for (const Column* child : column.children()) {
      for_each_run(*child, [&](std::uint32_t parent, Run run) { table.runs[starts[parent + 1]++] = run; });
    }
    for (std::size_t i = 0; i < column.size() && column.children().size() > 1; ++i) {
      sort_stably(table.runs.data() + starts[i], table.runs.data() + starts[i + 1],
                  [](const Run& a, const Run& b) { return a.first().begin < b.first().begin; });
    }
  }

  std::unordered_map<const Column*, Table> tables_;
  const Column* last_column_ = nullptr;
  Table* last_ = nullptr;
};

}}}  // namespace widen
