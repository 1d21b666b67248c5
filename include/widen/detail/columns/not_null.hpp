// Enforces NOT NULL, at any depth.
#pragma once

#include <cstddef>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Status check_not_null(const std::vector<Field>& fields, const Array& parent, Path& path) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const PathStep step(path, fields[i].name);
    const Array& column = parent.children[i];
    // A field is null wherever its struct is, and those do not count.
    const std::size_t excused = parent.id == TypeId::structure ? parent.validity.count_zeros() : 0;
    if (!fields[i].nullable && column.validity.count_zeros() > excused) {
      return input_error(errors::delta_not_null_constraint_violated,
                         "The column " + path_text(path) + " is NOT NULL, and a row has no value that fits it",
                         "Mend the row, or drop the constraint");
    }
    WIDEN_TRY(check_not_null(fields[i].type.fields, column, path));
  }
  return {};
}

inline Status check_not_null(const Schema& schema, const Array& rows) {
  Path path;
  return check_not_null(schema.fields, rows, path);
}

}}}  // namespace widen
