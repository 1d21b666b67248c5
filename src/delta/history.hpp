// A table's versions as the rows of DESCRIBE HISTORY.
#pragma once

#include <cstdint>

#include "delta/log.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The newest first.
Result<Rows> history_rows(const DeltaLog& log, std::uint64_t most);

}}}  // namespace widen
