// VACUUM: deletes the files that no version needs. It first commits what it is about to do, so that no RESTORE brings
// one of them back meanwhile.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "delta/transaction.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

// Two `txn` actions: the version that the last VACUUM has read, and the latest time up to which any has deleted files.
// The number is the version of the format.
inline constexpr std::string_view vacuum_prefix = "widen.vacuum.1:";

bool begins_vacuum(const Actions& commit);

/// Holds what a RESTORE must know of a VACUUM that may still be running.
struct LastVacuum {
  Snapshot table{};  ///< This is the table as it has read it; none if that was no later than the version to restore.
  std::int64_t before_millis = 0;

  static Result<LastVacuum> since(const DeltaLog& log, std::int64_t version);

  bool may_delete(const DataFile& file, const StoredFile& stored) const;
};

Result<std::vector<std::string>> files_to_vacuum(const DeltaLog& log, std::int64_t before_millis);

/// Deletes the files that left the table, or never joined it, before that time, and gives their paths.
Result<std::vector<std::string>> vacuum(DeltaLog& log, std::int64_t before_millis, const Notify& notify);

}}}  // namespace widen
