// INSERT INTO and INSERT OVERWRITE.
#pragma once

#include <vector>

#include "sql/context.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Answer run_insert(const SqlContext& context, const InsertStatement& insert, const std::vector<Relation>& relations);

}}}  // namespace widen
