// `includeAncestors`: gives each row the attributes of the elements around it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/xml_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A cell is a range of its window, and an ancestor's tag may have been in an earlier one. So the batch gets a copy of
/// its window with those values behind it.
class XmlAncestors {
 public:
  void start_batch() {
    values_.clear();
    placed_.clear();
    cells_.clear();
  }

  /// The elements past this many have ended.
  void close_to(std::size_t depth) { placed_.resize(std::min(placed_.size(), depth)); }

  /// Adds the attributes for the row that was just added.
  void add_row(Batch& batch, const std::vector<XmlState::Open>& open) {
    while (placed_.size() < open.size()) {
      const XmlState::Open& element = open[placed_.size()];
      std::vector<Placed>& places = placed_.emplace_back();
      for (const auto& [name, value] : element.attributes) {
        const std::size_t begin = batch.window.text.size() + 1 + values_.size();
        places.push_back({&batch.child(batch.root(), name, Role::attribute),
                          {narrow(begin), narrow(begin + value.size()), 0, CellKind::text}});
        values_.append(value).push_back('\0');
      }
    }
    for (const std::vector<Placed>& places : placed_) {
      for (const Placed& place : places) cells_.emplace_back(place).cell.parent = narrow(batch.rows() - 1);
    }
  }

  void finish_batch(Batch& batch) {
    if (cells_.empty()) return;
    text_.assign(padding, '\0').append(batch.window.text).append(1, '\0').append(values_).append(2 * padding, '\0');
    BatchInternals::extend_text(batch, std::string_view(text_).substr(padding, text_.size() - 3 * padding));
    for (const Placed& place : cells_) batch.add(*place.column, place.cell);
    // A row's own attribute may have the same name.
    for (Column* column : batch.root().children()) {
      if (column->role() == Role::attribute) BatchInternals::sort_cells(*column);
    }
  }

 private:
  struct Placed {
    Column* column;
    Cell cell;
  };

  std::string values_;
  /// These are kept by depth, for the open elements whose values are in `values_`.
  std::vector<std::vector<Placed>> placed_;
  std::vector<Placed> cells_;
  std::string text_;
};

}}}  // namespace widen
