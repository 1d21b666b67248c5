// CREATE TABLE and ALTER TABLE.
#pragma once

#include <vector>

#include "sql/context.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status run_create(const SqlContext& context, const CreateStatement& create, const std::vector<Relation>& relations);

Status run_alter(const SqlContext& context, const AlterStatement& alter);

}}}  // namespace widen
