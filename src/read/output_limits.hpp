// What the place that rows go to cannot hold. A reader that knows it saves no schema that could never be written.
#pragma once

#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Arrow C++ imports 64 levels, of which the row takes one and the values another.
Status check_arrow_depth(const Field& column);

/// Gives the limits of `write_arrow`.
OutputLimits arrow_limits();

}}}  // namespace widen
