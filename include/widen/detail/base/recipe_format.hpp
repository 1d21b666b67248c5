// The version of stored recipes.
#pragma once

#include <cstdint>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::uint64_t recipe_format = 1;

}}}  // namespace widen
