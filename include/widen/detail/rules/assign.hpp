// Carries out the assignments of a write's plan. A value that would overflow or lose a digit is an error.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "widen/detail/columns/cast.hpp"
#include "widen/rows.hpp"
#include "widen/write_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The rows in the table's columns. Of two assignments to one place the later wins. Each column of the batch may be
/// used once. `overflow` is the class of the error for a number that its column cannot hold.
inline Result<Array> assign(const std::vector<Assignment>& assignments, RecordBatch& batch, const Schema& table,
                            Caster& caster, const char* overflow) {
  Array rows(TypeId::structure, table.fields);
  rows.validity.append_ones(batch.rows());
  for (Array& column : rows.children) column.append_nulls(batch.rows());
  const TextMap<std::size_t> index = index_fields(table.fields);
  for (const Assignment& assignment : assignments) {
    const Path& path = assignment.column;
    const std::size_t top = index.at(fold_case(path[0]));
    const Field* field = &table.fields[top];
    Array* place = &rows.children[top];
    for (std::size_t depth = 1; depth < path.size(); ++depth) {
      // Setting a field of a null struct makes the struct, with its other fields null.
      place->validity = {};
      place->validity.append_ones(batch.rows());
      const std::vector<Field>& parts = field->type.fields;
      field = find_field(parts, path[depth]);
      place = &place->children[static_cast<std::size_t>(field - parts.data())];
    }
    WIDEN_ASSIGN(Array column,
                 caster.cast_or_fail(batch.schema->fields[assignment.source].type,
                                     std::move(batch.arrays.children[assignment.source]), *field, path, overflow));
    *place = std::move(column);
  }
  return rows;
}

}}}  // namespace widen
