// Queries and expressions, through DuckDB's C API. Link widen::duckdb.
#pragma once

#include "widen/adapters/duckdb/query.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lets queries, expressions and CHECK constraints be evaluated.
inline void add_duckdb(Libraries& libraries) { detail::calls_of(libraries).run_query = detail::DuckQuery::run; }

}}  // namespace widen
