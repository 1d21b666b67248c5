// Delta tables. Link widen::files, and call `add_arrow` for their Parquet files.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/schema_store.hpp"
#include "widen/adapters/table_sink.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class DeltaLog;
class Transaction;
struct Snapshot;

}  // namespace detail

/// Reads and writes a Delta table, local or in an object store. Each write is one commit, or changes nothing.
class DeltaTable final : public TableSink {
 public:
  /// Counts the data files that a command has added to a table and taken from it.
  struct FileChanges {
    std::uint64_t added = 0;
    std::uint64_t removed = 0;
  };

  /// Tells what `DeltaTable::retype` has done.
  struct RetypeOutcome {
    std::vector<Change> changes{};
    std::uint64_t files = 0;  ///< This many were written again.
    Retyped::Counts counts{};
  };

  /// Opens a table, which need not exist: the first append makes it. The options are those of the group Table, and of
  /// its store.
  static Result<DeltaTable> open(const std::string& location, Options options, const Libraries& libraries);

  std::function<void(const std::string&)> on_notice;

  /// Gives the version as of the last read or write, or -1 if there is no table.
  std::int64_t version() const;
  const Schema& schema() const;

  /// Gives the versions that changed the schema, as far as they are still in the log.
  Result<std::vector<SchemaStore::Version>> schema_history() const;

  /// Gives every row of the latest version, in its schema.
  Result<Rows> scan();

  /// Gives every row of an earlier version, in the schema that it had.
  Result<Rows> scan(std::int64_t earlier_version);

  /// Gives the rows of DESCRIBE HISTORY: the last versions that are still in the log, the newest first.
  Result<Rows> describe_history(std::uint64_t most = UINT64_MAX) const;

  Result<std::int64_t> last_batch(const std::string& loader) override;

  LoadHistory history(const std::string& loader) const override;

  /// A batch that the table has already is skipped. One without a loader's name is not remembered.
  Status append(const RowsFor& rows_for, const BatchId& batch) override;

  /// Appends rows that are at hand. They can be read only once, so it fails if another writer changes the table's
  /// schema meanwhile.
  Status append(Rows rows);

  /// Replaces every row. Under overwriteSchema the columns and the partitioning are replaced too.
  Status overwrite(const RowsFor& rows_for);

  /// Writes the files with older types again and drops the typeWidening feature. Returns how many there were.
  Result<std::uint64_t> rewrite();

  /// Does what `widen retype` does, with the options that the table was opened with. `ddl` is as in schemaHints.
  Result<RetypeOutcome> retype(std::string_view ddl = {});

  /// Commits a new version with the rows and the schema of an earlier one.
  Result<FileChanges> restore(std::int64_t earlier_version);

  /// Joins small data files into larger ones, and changes no row.
  Result<FileChanges> optimize();

  /// Fails with DELTA_MISSING_DELTA_TABLE unless there is a table.
  Status check_exists() const;

  detail::OutputLimits limits() const override;

  /// Fails as any write would, if the table has a feature that widen lacks. It writes nothing, and so cannot tell
  /// whether a store has conditional writes.
  Status check_writable() const;

  struct Access;

 private:
  DeltaTable(std::shared_ptr<detail::DeltaLog> log, Options options);

  Result<Rows> rows_at(const detail::Snapshot& snapshot) const;

  Result<FileChanges> change_files(const char* operation,
                                   const std::function<Result<FileChanges>(detail::Transaction&)>& work);

  std::shared_ptr<detail::DeltaLog> log_;
  Options options_;
};

namespace detail {

using RetypeOutcome = DeltaTable::RetypeOutcome;

using FileChanges = DeltaTable::FileChanges;

}  // namespace detail

}}  // namespace widen
