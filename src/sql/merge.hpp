// MERGE, UPDATE and DELETE. Each clause is one query, whose rows name the target's rows that they replace.
#pragma once

#include <vector>

#include "sql/context.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Answer run_merge(const SqlContext& context, const MergeStatement& statement, const std::vector<Relation>& relations);

}}}  // namespace widen
