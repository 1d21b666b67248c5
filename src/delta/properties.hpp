// Setting a table's properties. One of Delta's own is refused unless widen does what it asks.
#pragma once

#include <optional>
#include <string>

#include "delta/transaction.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// No value unsets it.
Status set_property(Transaction& change, std::string key, std::optional<std::string> value);

}}}  // namespace widen
