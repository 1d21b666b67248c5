// Where DuckDB's function or operator gives another answer than Spark's. Its meaning stays, and the user is warned.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "expressions/sql_cursor.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using SqlTokens = std::span<const SqlToken>;
using SqlArguments = std::vector<SqlTokens>;

/// Gives the arguments of the call whose name is the first token. There is at least one, which may be empty.
SqlArguments arguments_of(SqlTokens call);

/// The warning for what stands at the cursor; empty if it means what it does in Spark.
std::string difference_at(const SqlCursor& in);

}}}  // namespace widen
