// Tells by a data file's statistics that it has none of some values.
#pragma once

#include "delta/actions.hpp"
#include "widen/detail/columns/bounds.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives false only if no value of the column in the file lies within the bounds. The column has its name in the files.
bool may_hold(const DataFile& file, const Field& column, const Bounds& bounds);

}}}  // namespace widen
