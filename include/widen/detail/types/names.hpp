// How types are spelled in DDL and in schema JSON.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/base/text.hpp"
#include "widen/scalar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct TypeName {
  std::string_view ddl;
  std::string_view json;
  std::string_view alias;
};

/// They are in the order of TypeId.
inline constexpr std::array<TypeName, 17> type_names{{
    {"VOID", "void", ""},
    {"BOOLEAN", "boolean", ""},
    {"TINYINT", "byte", ""},
    {"SMALLINT", "short", ""},
    {"INT", "integer", ""},
    {"BIGINT", "long", ""},
    {"FLOAT", "float", "real"},
    {"DOUBLE", "double", ""},
    {"DECIMAL", "decimal", "numeric"},
    {"DATE", "date", ""},
    {"TIMESTAMP", "timestamp", "timestamp_ltz"},
    {"TIMESTAMP_NTZ", "timestamp_ntz", ""},
    {"STRING", "string", ""},
    {"BINARY", "binary", ""},
    {"ARRAY", "array", ""},
    {"MAP", "map", ""},
    {"STRUCT", "struct", ""},
}};

constexpr const TypeName& type_name(TypeId id) { return type_names[static_cast<std::size_t>(id)]; }

constexpr std::optional<TypeId> type_named(std::string_view word) {
  if (equal_ignoring_case(word, "dec")) return TypeId::decimal;
  for (std::size_t i = 0; i < type_names.size() && !word.empty(); ++i) {
    for (const std::string_view spelling : {type_names[i].ddl, type_names[i].json, type_names[i].alias}) {
      if (equal_ignoring_case(word, spelling)) return static_cast<TypeId>(i);
    }
  }
  return std::nullopt;
}

inline std::string decimal_suffix(Scalar type) {
  if (type.id != TypeId::decimal) return {};
  return "(" + std::to_string(type.precision) + "," + std::to_string(type.scale) + ")";
}

}}}  // namespace widen
