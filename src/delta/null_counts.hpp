// Statistics for a column in the files from before it had values.
#pragma once

#include "delta/transaction.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Adds each old file again with a count of nulls for the columns that have just come or got their type. Some readers
/// skip a file without one when they look for nulls. `before` is the table's schema before this change.
void count_nulls_of_new_columns(Transaction& change, const Schema& before);

}}}  // namespace widen
