// DROP TABLE. It first stores the list of all that it will delete, so that one that fails midway can be finished
// without the log. Whatever else lies in the table's folder stays.
#pragma once

#include <string>

#include "delta/log.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Explains the error for a log that cannot be read: says so if a DROP TABLE is the cause.
Error unless_being_dropped(Storage& storage, const std::string& root, const Error& error);

/// Finishes a DROP where there is no table, or only a part of its log. It gives false if no DROP TABLE was left
/// unfinished.
Result<bool> finish_drop(Storage& storage, const std::string& root);

/// The log goes first: on a file system in one step, and in a store from its oldest version on. So whatever is left of
/// it is either the whole table or no table, and never passes for an earlier version.
Status drop_table(const DeltaLog& log);

}}}  // namespace widen
