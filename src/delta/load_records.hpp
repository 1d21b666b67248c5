// What a table remembers of loads: the loader's last batch, and the files of COPY INTO. Each record is a `txn` action,
// so it is committed with the rows, and two runs conflict exactly if they share a loader or a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "delta/transaction.hpp"
#include "widen/adapters/table_sink.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

// The numbers are the versions of the formats.
inline constexpr std::string_view copied_prefix = "widen.copy.1:";

/// Under this property, other engines' checkpoints drop a `txn` whose `lastUpdated` is old or absent.
inline constexpr const char* txn_retention_key = "delta.setTransactionRetentionDuration";
/// The last second of the year 9999. A record with this `lastUpdated` never grows old.
inline constexpr std::int64_t lasting_millis = 253'402'300'799'000;

void record_batch(Transaction& change, const BatchId& batch);

LoadHistory load_history(const Snapshot& table, const std::string& loader);

bool was_copied(const Snapshot& table, const std::string& path);

void record_copy(Transaction& change, const std::string& path);

/// Release 0.1.0 gave its records the time of their commit.
void make_copies_lasting(Transaction& change);

/// Tells whether release 0.1.0 may have loaded one of these files, and its record have been dropped since: no lasting
/// record shows that a later release has looked after the table, and widen wrote rows after the file was made.
bool may_have_forgotten_copies(const Snapshot& table, const std::vector<Source>& files);

/// A log cannot take a `txn` back, but the latest one counts.
void forget_copies(Transaction& change);

}}}  // namespace widen
