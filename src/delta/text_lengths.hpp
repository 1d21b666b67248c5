// Enforces the lengths of CHAR(n) and VARCHAR(n). A table has such a column as STRING, with its declared type as text
// in the field's metadata.
#pragma once

#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status check_text_lengths(const Type& sized, const Type& type, const Array& column, Path& path);

Status check_text_lengths(const Schema& schema, const Array& rows);

/// Spark goes by the declared type, which widen does not write. So the fields of such a column must stay as they are.
Status check_sized_types_stay(const Schema& before, const Schema& after);

}}}  // namespace widen
