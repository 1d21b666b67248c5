// Queries and expressions, through DuckDB's C API. Link widen::duckdb.
#pragma once

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lets queries, expressions and CHECK constraints be evaluated.
void add_duckdb(Libraries& libraries);

}}  // namespace widen
