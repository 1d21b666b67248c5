// A value that fits no column is null there, and stands in the rescue column. A streaming table that selects the column
// and not the rescued value would commit that null for good, so its query gets a guard that fails instead.
#pragma once

#include <string>

#include "expressions/syntax.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The column of the malformed records counts as a second rescue column. A row that WHERE rejects needs no guard,
/// unless it is the null that keeps WHERE from taking it.
Query with_rescue_guard(Query query, const Schema& files, const std::string& rescue_column,
                        const std::string& corrupt_column);

}}}  // namespace widen
