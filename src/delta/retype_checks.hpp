// What keeps a retype from emptying a column, or from misreading the texts of an earlier one.
#pragma once

#include <optional>
#include <string>

#include "delta/log.hpp"
#include "widen/retype.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status check_few_rescued(const RetypeCounts& counts, const Options& options);

/// The type that a STRING column last had, as far as the log still tells. Earlier releases left no `printed_type`.
Result<std::optional<Type>> type_before_string(const DeltaLog& log, const std::string& name);

}}}  // namespace widen
