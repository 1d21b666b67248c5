// A schema for other systems: as JSON Schema, and as the CREATE TABLE of other databases.
#pragma once

#include <cstdint>
#include <string>

#include "widen/base/result.hpp"
#include "widen/types/type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class SqlDialect : std::uint8_t { postgres, duckdb, bigquery };

/// Draft 2020-12, for one row of `to_json_lines`.
WIDEN_API std::string to_json_schema(const Schema& schema);

/// Every name is quoted. A nested type that the database lacks becomes its type for JSON. A name that it cannot have is
/// an error.
WIDEN_API Result<std::string> to_create_table(const Schema& schema, const std::string& table, SqlDialect dialect);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/rules/schema_export_impl.hpp"
#endif
