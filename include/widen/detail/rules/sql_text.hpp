// Names, strings and types as the query engine, DuckDB, spells them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/escape.hpp"
#include "widen/detail/types/names.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string sql_name(std::string_view name) { return quoted_with(name, '"'); }
inline std::string sql_input(std::size_t number) { return "widen_input(" + std::to_string(number) + ")"; }

inline std::string sql_function(std::size_t number) { return "widen_function_" + std::to_string(number); }

inline std::string engine_type(const Type& type) {
  std::vector<std::string> parts;
  parts.reserve(type.fields.size());
  for (const Field& field : type.fields)
    parts.push_back((type.id() == TypeId::structure ? sql_name(field.name) + " " : "") + engine_type(field.type));
  if (type.id() == TypeId::array) return parts[0] + "[]";
  if (type.is_nested()) return std::string(type_name(type.id()).ddl) + "(" + join_text(parts, ", ") + ")";
  return type == timestamp ? "TIMESTAMPTZ" : type == timestamp_ntz ? "TIMESTAMP" : to_ddl(type);
}

}}}  // namespace widen
