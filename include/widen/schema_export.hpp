// A schema for other systems: as JSON Schema, and as the CREATE TABLE of other databases.
#pragma once

#include <cstdint>
#include <string>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lists the databases that `to_create_table` writes for.
enum class SqlDialect : std::uint8_t { postgres, duckdb, bigquery };

/// Gives a JSON Schema of draft 2020-12 that each row of `to_json_lines` meets.
WIDEN_API std::string to_json_schema(const Schema& schema);

/// Gives a CREATE TABLE statement in which every name is quoted. A nested type that the database lacks becomes its type
/// for JSON. A name that it cannot have is an error.
WIDEN_API Result<std::string> to_create_table(const Schema& schema, const std::string& table, SqlDialect dialect);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/schema_export-inl.hpp"
#endif
