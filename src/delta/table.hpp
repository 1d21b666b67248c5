// What the loader and SQL do with a table beyond its public functions. table.cpp also has the DeltaTable itself.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "delta/transaction.hpp"
#include "widen/adapters/delta.hpp"
#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

DeltaLog& log_of(const DeltaTable& table);
Options& options_of(DeltaTable& table);

/// In an object store, whatever is no file may be a folder.
Result<bool> may_be_folder(const std::string& place, const ReadRequest& request);

/// Gives none if the place is anything but a Delta table.
Result<std::optional<DeltaTable>> table_at(const std::string& place, const ReadRequest& request);

/// Lets a table that exists remember the key that its options name, even if no rows follow.
Status settle_key(DeltaTable& table);

/// Runs `change` on the table's latest version, and commits what it did.
Status transact(DeltaTable& table, const std::string& operation, const std::function<Status(Transaction&)>& change);

}}}  // namespace widen
