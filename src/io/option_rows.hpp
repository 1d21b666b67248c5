// The adapters' rows of the table of options. The core's are in its own option_rows.hpp.
#pragma once

#include <span>

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

// clang-format on

std::span<const OptionInfo> rows_of_adapters();

}}}  // namespace widen
