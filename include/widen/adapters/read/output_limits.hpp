// What the place that rows go to cannot hold. A reader that knows it saves no schema that could never be written.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/types/ddl_names.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

using TextTest = std::function<bool(std::string_view)>;

/// An empty function allows everything.
struct OutputLimits {
  /// Is asked about each column before a schema is saved. Its error stops the read.
  std::function<Status(const Field&)> check_column{};
  /// Is asked about each STRING or BINARY column. The values that the test it gives fails are rescued.
  std::function<TextTest(const Field&)> text_test_for{};
  /// The rows of all reads go to the one place, so a stored column that it cannot hold has never had a value there.
  bool is_only_output = false;
  std::string table{};  ///< Its location, if it is a Delta table. Remedies name it.
  /// It cannot give another type to a column that has had only nulls, so that one stays STRING.
  bool keeps_first_types = false;
};

namespace detail {

/// In Arrow a map is a list of structs, and so two levels.
inline std::size_t arrow_levels(const Type& type) {
  std::size_t below = 0;
  for (const Field& part : type.fields) below = std::max(below, arrow_levels(part.type));
  return below + (type.id() == TypeId::map ? 2 : type.is_nested() ? 1 : 0);
}

/// Arrow C++ imports 64 levels, of which the row takes one and the values another.
inline Status check_arrow_depth(const Field& column) {
  constexpr std::size_t most_levels = 62;
  if (arrow_levels(column.type) <= most_levels) return {};
  return input_error(errors::nesting_too_deep,
                     "The column " + cited(column.name) + " has " + std::to_string(arrow_levels(column.type)) +
                         " levels, and Arrow, Parquet and tables take " + std::to_string(most_levels),
                     "To keep it as JSON text, set schemaHints=" + ddl_name(column.name) + " STRING");
}

}  // namespace detail

/// Those of `write_arrow`.
inline OutputLimits arrow_limits() { return {detail::check_arrow_depth}; }

}}  // namespace widen
