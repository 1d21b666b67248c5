// `_metadata` is there for a query that names it, and yet `*` leaves it out.
#pragma once

#include <cstddef>
#include <string>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Lets each `*` and each `alias.*` of a translated select list leave out the hidden column of an input.
std::string with_hidden_column(std::string list, std::size_t input, const std::string& alias = "");

}}}  // namespace widen
