// A schema for other systems: as JSON Schema, and as the statements of other databases.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lists the databases that statements are written for.
enum class SqlDialect : std::uint8_t { postgres, duckdb, bigquery, sqlite };

/// Gives a JSON Schema of draft 2020-12 that each row of `to_json_lines` meets.
WIDEN_API std::string to_json_schema(const Schema& schema);

/// Gives a CREATE TABLE statement in which every name is quoted. A nested type that the database lacks becomes its type
/// for JSON. A name that it cannot have is an error.
WIDEN_API Result<std::string> to_create_table(const Schema& schema, const std::string& table, SqlDialect dialect);

/// Turns the changes between two schemas into the statements that make them in a table. Run them in one transaction.
/// An empty `before` gives the CREATE TABLE. No statement loses a value: a column that `after` lacks stays, and a type
/// that does not widen is an error.
WIDEN_API Result<std::vector<std::string>> to_alter_table(const Schema& before, const Schema& after,
                                                          const std::string& table, SqlDialect dialect);

/// Gives an INSERT of one row that names every column, with a parameter for each: `$1` in PostgreSQL, and else `?`.
WIDEN_API Result<std::string> to_insert(const Schema& schema, const std::string& table, SqlDialect dialect);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/schema_export-inl.hpp"
#endif
