// Queries and expressions, through DuckDB's C API. Link widen::duckdb.

#include "widen/adapters/duckdb.hpp"
#include "plugins/duckdb/query.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

void add_duckdb(Libraries& libraries) { detail::calls_of(libraries).run_query = detail::DuckQuery::run; }

}}  // namespace widen
