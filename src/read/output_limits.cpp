#include "read/output_limits.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include "widen/detail/types/ddl_names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// In Arrow a map is a list of structs, and so two levels.
std::size_t arrow_levels(const Type& type) {
  std::size_t below = 0;
  for (const Field& part : type.fields) below = std::max(below, arrow_levels(part.type));
  return below + (type.id() == TypeId::map ? 2 : type.is_nested() ? 1 : 0);
}

}  // namespace

Status check_arrow_depth(const Field& column) {
  constexpr std::size_t most_levels = 62;
  if (arrow_levels(column.type) <= most_levels) return {};
  return input_error(errors::nesting_too_deep,
                     "The column " + cited(column.name) + " has " + std::to_string(arrow_levels(column.type)) +
                         " levels, and Arrow, Parquet and tables take " + std::to_string(most_levels),
                     "To keep it as JSON text, set schemaHints=" + ddl_name(column.name) + " STRING");
}

OutputLimits arrow_limits() { return {check_arrow_depth}; }

}}}  // namespace widen
