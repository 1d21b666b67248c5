// Names and types as other databases spell them.
#pragma once

#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/schema_export.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The escapes of BigQuery and of PostgreSQL keep a control character from acting on a terminal.
constexpr bool has_escapes(SqlDialect dialect) { return is_among(dialect, SqlDialect::bigquery, SqlDialect::postgres); }
inline std::string quoted_in(SqlDialect dialect, const std::string& name) {
  const bool is_bigquery = dialect == SqlDialect::bigquery;
  if (!is_bigquery && (!has_escapes(dialect) || with_escaped_controls(name) == name)) return sql_name(name);
  std::string out;
  for (const char c : name) out.append(c == '\\' || (is_bigquery && c == '`') ? 1 : 0, '\\') += c;
  if (is_bigquery) return "`" + printable(out) + "`";
  return "U&" + sql_name(with_controls_in_hex(out, "\\00", "", ""));
}

/// A DECIMAL is TEXT, since a column of any numeric type would keep only 15 of its digits.
inline const char* type_in_sqlite(Scalar type) {
  if (type == boolean || is_integer(type)) return "INTEGER";
  return is_floating(type) ? "REAL" : type == binary ? "BLOB" : "TEXT";
}

inline std::string type_in(SqlDialect dialect, const Type& type) {
  if (dialect == SqlDialect::sqlite) return type_in_sqlite(type.scalar);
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
  // A nested value is JSON in every output of widen, which an array of PostgreSQL would not take.
  if (dialect == SqlDialect::postgres) return "JSONB";
  if (parts.empty() ||
      (is_bigquery && (type.id() == TypeId::map || (is_array && type.fields[0].type.id() == TypeId::array))))
    return "JSON";
  if (is_array && !is_bigquery) return parts[0] + "[]";
  return std::string(type_name(type.id()).ddl) + (is_bigquery ? "<" : "(") + join_text(parts, ", ") +
         (is_bigquery ? ">" : ")");
}

inline bool says_not_null(SqlDialect dialect, const Field& field) {
  return !field.nullable && (dialect != SqlDialect::bigquery || field.type.scalar.id != TypeId::array);
}

inline Status check_names_for(SqlDialect dialect, const std::vector<Field>& fields) {
  constexpr std::size_t longest_in_postgres = 63;
  std::set<std::string_view> taken{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"};
  for (const Field& field : fields) {
    const bool is_postgres = dialect == SqlDialect::postgres;
    const char* const problem = field.name.empty() || field.name.find('\0') != std::string::npos
                                    ? "is empty or has the character NUL"
                                : !has_escapes(dialect) && with_escaped_controls(field.name, "", "\t\n") != field.name
                                    ? "has a control character, for which the database has no escape"
                                : is_postgres && !taken.insert(utf8_prefix(field.name, longest_in_postgres)).second
                                    ? "is one of PostgreSQL's own, or equals another in the 63 bytes that it keeps"
                                    : nullptr;
    if (problem != nullptr)
      return input_error(errors::delta_invalid_characters_in_column_names,
                         "The name " + cited(field.name) + " " + problem,
                         "Give the column another, as rename[old]=new does");
    if (!is_postgres && dialect != SqlDialect::sqlite) WIDEN_TRY(check_names_for(dialect, field.type.fields));
  }
  return {};
}

inline Status check_columns_for(SqlDialect dialect, const Schema& schema) {
  if (schema.fields.empty()) return input_error(errors::empty_schema, "A table needs a column, and there is none", "");
  return check_names_for(dialect, schema.fields);
}

}}}  // namespace widen
