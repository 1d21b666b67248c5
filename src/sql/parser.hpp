// Splits a script into statements, and parses each.
#pragma once

#include <string_view>
#include <vector>

#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::vector<Statement>> parse_sql(std::string_view script);

}}}  // namespace widen
