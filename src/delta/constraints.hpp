// Enforces a table's NOT NULL, lengths, invariants and CHECK constraints.
#pragma once

#include <functional>

#include "delta/actions.hpp"
#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads rows that have the table's columns to their end, and fails at the first that breaks a constraint. One query
/// checks them all, so `consume` gets each batch before its CHECKs are known to hold, and must be able to undo its
/// work.
Status check_constraints(const Metadata& metadata, const BatchSource& next, const Libraries& libraries,
                         const std::function<Status(RecordBatch&)>& consume = {});

}}}  // namespace widen
