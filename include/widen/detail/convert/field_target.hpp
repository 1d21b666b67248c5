// A schema prepared for conversion: each field with the index of its parts' names, and what its lanes have learned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "widen/detail/convert/scalar_builder.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Points into itself and into the field, so neither may move.
struct FieldTarget {
  struct LastColumn {
    std::string name;
    Role role;
    FieldIndex::Match match;
  };
  /// `name` is the field's dotted name, which the row has not.
  void prepare(const Field& prepared, const FieldTarget* above, const Options& options,
               const std::optional<std::string>& name = {}) {
    field = &prepared;
    parent = above;
    const Type& type = prepared.type;
    if (is_number(type.scalar)) lanes.numbers = screen_for(type.scalar);
    if (const Recipe* const own = name ? options_of_column(options, *name) : nullptr)
      lanes.classifier = std::make_unique<Classifier>(options, own);
    if (type.id() == TypeId::structure) index = FieldIndex(type.fields, name, options);
    parts.resize(type.fields.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i].prepare(type.fields[i], this, options, dotted(name, type.fields[i].name, options));
  }

  /// Does what the index does. Batch after batch has the same columns, so it remembers the one at each position.
  FieldIndex::Match find(const Column& column, std::size_t position) {
    if (position >= last_columns.size()) last_columns.resize(position + 1);
    std::optional<LastColumn>& last = last_columns[position];
    if (!last || last->role != column.role() || last->name != column.name())
      last = {column.name(), column.role(), index.find(column.name(), column.role())};
    return last->match;
  }

  Path path() const {
    if (parent == nullptr) return {};
    Path names = parent->path();
    names.push_back(field->name);
    return names;
  }

  const Field* field = nullptr;
  const FieldTarget* parent = nullptr;
  std::vector<FieldTarget> parts;
  FieldIndex index;
  std::vector<std::optional<LastColumn>> last_columns;
  ScalarLanes lanes;
  bool is_left_out = false;                   ///< Nobody needs its values, since they are converted already.
  bool is_unwanted = false;                   ///< It gets nulls, and its cells are not looked at.
  std::uint64_t null_markers = 0;             ///< A top-level field counts its own in the batch at hand.
  bool is_filled_elsewhere = false;           ///< Its values are not the input's cells.
  const std::string* folder_value = nullptr;  ///< It is set if a key=value folder fills it.
  Misfits* mismatches = nullptr;              ///< They are counted in the summary that is being written.
};

struct Misfit {
  Run run;
  std::uint32_t slot = 0;  ///< The slot is in the array that is being filled; in the end, the row.
  RescueReason reason = RescueReason::type_mismatch;
};

}}}  // namespace widen
