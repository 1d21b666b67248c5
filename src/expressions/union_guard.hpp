// Finds the UNIONs of a query, and gives each the guard against rounding.
#pragma once

#include <string>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Joins the tokens and brackets of a query or an expression, each with a space before it, and guards its UNIONs.
/// Where INTERSECT, EXCEPT or BY NAME take part, the branches are not paired as simply, and nothing is guarded.
std::string with_guarded_unions(const std::vector<std::string>& pieces);

}}}  // namespace widen
