// What the loader and SQL do with a table beyond its public functions. table.cpp also has the DeltaTable itself.
#pragma once

#include <functional>
#include <string>

#include "delta/transaction.hpp"
#include "widen/adapters/delta.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

DeltaLog& log_of(const DeltaTable& table);
Options& options_of(DeltaTable& table);

/// Runs `change` on the table's latest version, and commits what it did.
Status transact(DeltaTable& table, const std::string& operation, const std::function<Status(Transaction&)>& change);

}}}  // namespace widen
