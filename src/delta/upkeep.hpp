// RESTORE and OPTIMIZE.
#pragma once

#include <cstdint>
#include <string>

#include "delta/transaction.hpp"
#include "widen/adapters/delta.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells what a commit that replaces rows means for those who stream from the table.
std::string cost_for_streams(bool changes_schema);

/// Tells whether a stream that began under one schema cannot go on under the other.
bool breaks_streams(const Schema& before, const Schema& after);

/// The loader's records stay, so that what is undone is not loaded again.
Result<FileChanges> restore(Transaction& change, std::int64_t version);

/// Joins the small files of each partition, but for those with deleted rows. It does not mind what other writers append
/// meanwhile.
Result<FileChanges> optimize(Transaction& change);

}}}  // namespace widen
