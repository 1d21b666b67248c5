// Prints types as DDL, as JSON and as a tree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "widen/detail/types/ddl_names.hpp"
#include "widen/detail/types/names.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline void append_ddl(std::string& out, const Type& type);

inline void append_ddl(std::string& out, const std::vector<Field>& fields, const char* between) {
  for (const Field& field : fields) {
    if (&field != &fields.front()) out += ", ";
    if (between != nullptr) out += ddl_name(field.name) + between;
    append_ddl(out, field.type);
    if (between != nullptr && !field.nullable) out += " NOT NULL";
  }
}

inline void append_ddl(std::string& out, const Type& type) {
  out += type_name(type.id()).ddl;
  out += decimal_suffix(type.scalar);
  if (!type.is_nested()) return;
  out += '<';
  append_ddl(out, type.fields, type.id() == TypeId::structure ? ": " : nullptr);
  out += '>';
}

inline void append_schema_json(std::string& out, const Type& type);

inline void append_schema_json(std::string& out, const std::vector<Field>& fields) {
  out += R"({"type":"struct","fields":[)";
  for (const Field& field : fields) {
    if (&field != &fields.front()) out += ',';
    out += R"({"name":)" + json_string(field.name) + R"(,"type":)";
    append_schema_json(out, field.type);
    out += field.nullable ? R"(,"nullable":true,"metadata":{)" : R"(,"nullable":false,"metadata":{)";
    for (const auto& [key, value] : field.metadata) {
      if (key != field.metadata.begin()->first) out += ',';
      out += json_string(key) + ":" + value;
    }
    out += "}}";
  }
  out += "]}";
}

inline void append_schema_json(std::string& out, const Type& type) {
  if (!type.is_nested()) {
    out += "\"" + std::string(type_name(type.id()).json) + decimal_suffix(type.scalar) + "\"";
  } else if (type.id() == TypeId::structure) {
    append_schema_json(out, type.fields);
  } else {
    const bool is_map = type.id() == TypeId::map;
    out += is_map ? R"({"type":"map")" : R"({"type":"array")";
    for (const Field& part : type.fields) {
      out += ",\"" + part.name + "Type\":";
      append_schema_json(out, part.type);
    }
    out += is_map ? R"(,"valueContainsNull":)" : R"(,"containsNull":)";
    out += type.fields.back().nullable ? "true}" : "false}";
  }
}

/// Tells whether the type holds a struct, whose fields a tree gives their own lines.
inline bool has_struct(const Type& type) {
  return type.id() == TypeId::structure ||
         std::any_of(type.fields.begin(), type.fields.end(), [](const Field& part) { return has_struct(part.type); });
}

inline std::string tree_label(const Type& type) {
  if (has_struct(type)) return std::string(type_name(type.id()).ddl);
  std::string out;
  append_ddl(out, type);
  return out;
}

inline void append_tree(std::string& out, const std::vector<Field>& fields, std::size_t indent) {
  for (const Field& field : fields) {
    out += std::string(indent, ' ') + printable(field.name) + ": " + tree_label(field.type) + "\n";
    if (has_struct(field.type)) append_tree(out, field.type.fields, indent + 2);
  }
}

}}}  // namespace widen
