// The statements that take only a table: to look at it, to empty or drop it, and to tidy it.
#pragma once

#include "sql/context.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Answer run_on_table(const SqlContext& context, const TableStatement& statement);

}}}  // namespace widen
