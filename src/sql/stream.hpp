// A streaming table: one run of the loader, with a query between each batch and the table.
#pragma once

#include "sql/context.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status refresh_stream(const SqlContext& context, const StreamStatement& statement);

}}}  // namespace widen
