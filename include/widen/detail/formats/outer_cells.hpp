// Gives each row of a batch the values around it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/parse/outer_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A cell is a range of its window, and such a value may have been in an earlier one. So the batch gets a copy of its
/// window with those values behind it.
class OuterCells {
 public:
  void start_batch() {
    values_.clear();
    levels_.clear();
    runs_.clear();
    covered_ = 0;
  }

  /// Tells how many objects or elements have their values placed.
  std::size_t depth() const { return levels_.size(); }

  /// Those past this many have ended.
  void close_to(std::size_t depth) { levels_.resize(std::min(levels_.size(), depth)); }

  /// Adds the values of the next inner object or element.
  void open(Batch& batch, const OuterValues& outer) {
    std::vector<std::size_t>& level = levels_.emplace_back();
    const bool is_json = batch.syntax() == Syntax::json;
    for (const auto& [name, text] : outer.columns) {
      const std::size_t begin = batch.window.text.size() + 1 + values_.size();
      const CellKind kind = !is_json                               ? CellKind::text
                            : !text.starts_with('"')               ? CellKind::json_token
                            : text.find('\\') == std::string::npos ? CellKind::json_string
                                                                   : CellKind::json_escaped;
      level.push_back(runs_.size());
      runs_.push_back({&batch.child(batch.root(), name, is_json ? Role::member : Role::attribute),
                       {narrow(begin), narrow(begin + text.size()), narrow(covered_), kind},
                       covered_});
      values_.append(text).push_back('\0');
    }
  }

  /// Gives the values that are open to the rows that were added since the last call.
  void cover(const Batch& batch) {
    covered_ = batch.rows();
    for (const std::vector<std::size_t>& level : levels_) {
      for (const std::size_t run : level) runs_[run].end = covered_;
    }
  }

  void finish_batch(Batch& batch) {
    if (runs_.empty() || covered_ == 0) return;
    text_.assign(padding, '\0').append(batch.window.text).append(1, '\0').append(values_).append(2 * padding, '\0');
    BatchInternals::extend_text(batch, std::string_view(text_).substr(padding, text_.size() - 3 * padding));
    std::set<Column*> columns;
    for (Run& run : runs_) {
      for (; run.cell.parent < run.end; ++run.cell.parent) batch.add(*run.column, run.cell);
      columns.insert(run.column);
    }
    // A row's own member may have the same name, and so may two of these values.
    for (Column* column : columns) BatchInternals::sort_cells(*column);
  }

 private:
  /// One value, for the rows from its cell's parent up to `end`.
  struct Run {
    Column* column;
    Cell cell;
    std::size_t end;
  };

  std::string values_;
  std::vector<std::vector<std::size_t>> levels_;  ///< Each has the positions of its runs.
  std::vector<Run> runs_;
  std::size_t covered_ = 0;
  std::string text_;
};

}}}  // namespace widen
