// The definitions of schema_export.hpp.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "widen/schema_export.hpp"

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/json_text.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/rules/table_changes.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

inline std::string json_schema_of(const Type& type, bool is_nullable) {
  std::vector<std::pair<std::string, std::string>> members{{"type", ""}};
  std::vector<std::string> kinds{"string"};
  const auto add = [&](const char* key, std::string json) { members.emplace_back(key, std::move(json)); };
  const auto of_field = [](const Field& field) { return json_schema_of(field.type, field.nullable); };
  if (type == void_type) kinds.clear();
  if (type == boolean) kinds = {"boolean"};
  if (type == date) add("format", R"("date")");
  if (type == timestamp) add("format", R"("date-time")");
  // The format date-time demands a zone.
  if (type == timestamp_ntz) add("pattern", json_string(R"(^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?$)"));
  if (type == binary) add("contentEncoding", R"("base64")");
  if (is_floating(type.scalar)) {
    kinds = {"number", "string"};
    add("pattern", json_string("^(NaN|-?Infinity)$"));
  }
  if (is_exact_number(type.scalar)) {
    const bool is_whole = is_integer(type.scalar);
    const auto limit = static_cast<Int128>(is_whole ? UInt128{1} << (8 * value_width(type.id()) - 1)
                                                    : power_of_ten(integer_digits(type.scalar)));
    std::string digits;
    append_decimal(digits, limit, 0);
    kinds = {type.scalar.scale == 0 ? "integer" : "number"};
    add(is_whole ? "minimum" : "exclusiveMinimum", "-" + digits);
    add("exclusiveMaximum", digits);
  }
  if (type.is_nested()) kinds = {type.id() == TypeId::array ? "array" : "object"};
  if (type.id() == TypeId::array) add("items", of_field(type.fields[0]));
  if (type.id() == TypeId::map) add("additionalProperties", of_field(type.fields[1]));
  if (type.id() == TypeId::structure) {
    std::vector<std::pair<std::string, std::string>> properties;
    std::vector<std::string> required;
    for (const Field& field : type.fields) {
      properties.emplace_back(field.name, of_field(field));
      if (!field.nullable) required.push_back(field.name);
    }
    add("properties", json_object(properties));
    add("required", required.empty() ? "" : json_array(required, json_string));
    add("additionalProperties", "false");
  }
  if (is_nullable || kinds.empty()) kinds.emplace_back("null");
  members[0].second = kinds.size() == 1 ? json_string(kinds[0]) : json_array(kinds, json_string);
  return json_object(members);
}

}  // namespace detail

WIDEN_API std::string to_json_schema(const Schema& schema) {
  return R"({"$schema":"https://json-schema.org/draft/2020-12/schema",)" +
         detail::json_schema_of(Type::structure(schema.fields), false).substr(1);
}

WIDEN_API Result<std::string> to_create_table(const Schema& schema, const std::string& table, SqlDialect dialect) {
  WIDEN_TRY(detail::check_columns_for(dialect, schema));
  std::vector<std::string> columns;
  for (const Field& field : schema.fields) {
    columns.push_back("  " + detail::quoted_in(dialect, field.name) + " " + detail::type_in(dialect, field.type) +
                      (detail::says_not_null(dialect, field) ? " NOT NULL" : ""));
  }
  return "CREATE TABLE " + detail::quoted_in(dialect, table) + " (\n" + detail::join_text(columns, ",\n") + "\n);";
}

WIDEN_API Result<std::vector<std::string>> to_alter_table(const Schema& before, const Schema& after,
                                                          const std::string& table, SqlDialect dialect) {
  if (before.fields.empty() && !after.fields.empty()) {
    WIDEN_ASSIGN(std::string creation, to_create_table(after, table, dialect));
    return std::vector{std::move(creation)};
  }
  WIDEN_TRY(detail::check_names_for(dialect, after.fields));
  return detail::TableChanges(table, dialect).between(before, after);
}

WIDEN_API Result<std::string> to_insert(const Schema& schema, const std::string& table, SqlDialect dialect) {
  WIDEN_TRY(detail::check_columns_for(dialect, schema));
  std::vector<std::string> names;
  std::vector<std::string> parameters;
  for (const Field& field : schema.fields) {
    names.push_back(detail::quoted_in(dialect, field.name));
    parameters.push_back(dialect == SqlDialect::postgres ? "$" + std::to_string(names.size()) : "?");
  }
  return "INSERT INTO " + detail::quoted_in(dialect, table) + " (" + detail::join_text(names, ", ") + ") VALUES (" +
         detail::join_text(parameters, ", ") + ");";
}

}}  // namespace widen
