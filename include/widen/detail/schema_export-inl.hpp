// The definitions of schema_export.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/schema_export.hpp"

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/json_text.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/rules/sql_text.hpp"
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

/// The escapes of BigQuery and of PostgreSQL keep a control character from acting on a terminal. DuckDB has none.
inline std::string quoted_in(SqlDialect dialect, const std::string& name) {
  const bool is_bigquery = dialect == SqlDialect::bigquery;
  if (!is_bigquery && (dialect == SqlDialect::duckdb || with_escaped_controls(name) == name)) return sql_name(name);
  std::string out;
  for (const char c : name) out.append(c == '\\' || (is_bigquery && c == '`') ? 1 : 0, '\\') += c;
  if (is_bigquery) return "`" + printable(out) + "`";
  return "U&" + sql_name(with_controls_in_hex(out, "\\00", "", ""));
}

inline std::string type_in(SqlDialect dialect, const Type& type) {
  // In the order of TypeId.
  constexpr std::array<std::array<const char*, 3>, 14> scalars{{{"TEXT", "VARCHAR", "STRING"},
                                                                {"BOOLEAN", "BOOLEAN", "BOOL"},
                                                                {"SMALLINT", "TINYINT", "INT64"},
                                                                {"SMALLINT", "SMALLINT", "INT64"},
                                                                {"INTEGER", "INTEGER", "INT64"},
                                                                {"BIGINT", "BIGINT", "INT64"},
                                                                {"REAL", "FLOAT", "FLOAT64"},
                                                                {"DOUBLE PRECISION", "DOUBLE", "FLOAT64"},
                                                                {"NUMERIC", "DECIMAL", "NUMERIC"},
                                                                {"DATE", "DATE", "DATE"},
                                                                {"TIMESTAMPTZ", "TIMESTAMPTZ", "TIMESTAMP"},
                                                                {"TIMESTAMP", "TIMESTAMP", "DATETIME"},
                                                                {"TEXT", "VARCHAR", "STRING"},
                                                                {"BYTEA", "BLOB", "BYTES"}}};
  const bool is_bigquery = dialect == SqlDialect::bigquery;
  if (!type.is_nested()) {
    const bool is_big =
        is_bigquery && type.id() == TypeId::decimal && (type.scalar.scale > 9 || integer_digits(type.scalar) > 29);
    return (is_big ? "BIGNUMERIC" : scalars[static_cast<std::size_t>(type.id())][static_cast<std::size_t>(dialect)]) +
           decimal_suffix(type.scalar);
  }
  std::vector<std::string> parts;
  parts.reserve(type.fields.size());
  for (const Field& field : type.fields)
    parts.push_back((type.id() == TypeId::structure ? quoted_in(dialect, field.name) + " " : "") +
                    type_in(dialect, field.type));
  const bool is_array = type.id() == TypeId::array;
  if (dialect == SqlDialect::postgres) return is_array && !type.fields[0].type.is_nested() ? parts[0] + "[]" : "JSONB";
  if (parts.empty() ||
      (is_bigquery && (type.id() == TypeId::map || (is_array && type.fields[0].type.id() == TypeId::array))))
    return "JSON";
  if (is_array && !is_bigquery) return parts[0] + "[]";
  return std::string(type_name(type.id()).ddl) + (is_bigquery ? "<" : "(") + join_text(parts, ", ") +
         (is_bigquery ? ">" : ")");
}

inline Status check_names_for(SqlDialect dialect, const std::vector<Field>& fields) {
  constexpr std::size_t longest_in_postgres = 63;
  std::set<std::string_view> taken{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"};
  for (const Field& field : fields) {
    const bool is_postgres = dialect == SqlDialect::postgres;
    const char* const problem =
        field.name.empty() || field.name.find('\0') != std::string::npos ? "is empty or has the character NUL"
        : dialect == SqlDialect::duckdb && with_escaped_controls(field.name, "", "\t\n") != field.name
            ? "has a control character, for which DuckDB has no escape"
        : is_postgres && !taken.insert(utf8_prefix(field.name, longest_in_postgres)).second
            ? "is one of PostgreSQL's own, or equals another in the 63 bytes that it keeps"
            : nullptr;
    if (problem != nullptr)
      return input_error(errors::delta_invalid_characters_in_column_names,
                         "The name " + cited(field.name) + " " + problem,
                         "Give the column another, as rename[old]=new does");
    if (!is_postgres) WIDEN_TRY(check_names_for(dialect, field.type.fields));
  }
  return {};
}

}  // namespace detail

WIDEN_API std::string to_json_schema(const Schema& schema) {
  return R"({"$schema":"https://json-schema.org/draft/2020-12/schema",)" +
         detail::json_schema_of(Type::structure(schema.fields), false).substr(1);
}

WIDEN_API Result<std::string> to_create_table(const Schema& schema, const std::string& table, SqlDialect dialect) {
  if (schema.fields.empty())
    return detail::input_error(errors::empty_schema, "A table needs a column, and there is none", "");
  WIDEN_TRY(detail::check_names_for(dialect, schema.fields));
  std::vector<std::string> columns;
  for (const Field& field : schema.fields) {
    const bool says_not_null = !field.nullable && (dialect != SqlDialect::bigquery || field.type.id() != TypeId::array);
    columns.push_back("  " + detail::quoted_in(dialect, field.name) + " " + detail::type_in(dialect, field.type) +
                      (says_not_null ? " NOT NULL" : ""));
  }
  return "CREATE TABLE " + detail::quoted_in(dialect, table) + " (\n" + detail::join_text(columns, ",\n") + "\n);";
}

}}  // namespace widen
