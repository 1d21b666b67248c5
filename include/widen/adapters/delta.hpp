// Delta tables. Link widen::files, and call `add_arrow` for their Parquet files.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/delta/dropping.hpp"
#include "widen/adapters/delta/history.hpp"
#include "widen/adapters/delta/load_records.hpp"
#include "widen/adapters/delta/retyping.hpp"
#include "widen/adapters/delta/schema_change.hpp"
#include "widen/adapters/delta/table_sink.hpp"
#include "widen/adapters/read/read_options.hpp"
#include "widen/adapters/read/schema_store.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

class DeltaTable;

namespace detail {

inline DeltaLog& log_of(const DeltaTable& table);

/// Runs `change` on the table's latest version, and commits what it did.
inline Status transact(DeltaTable& table, const std::string& operation,
                       const std::function<Status(Transaction&)>& change);

}  // namespace detail

/// A Delta table, local or in an object store.
class DeltaTable final : public TableSink {
 public:
  /// The table need not exist: the first append makes it. The options are those of the group Table, and of its store.
  static Result<DeltaTable> open(const std::string& location, Options options, const Libraries& libraries) {
    WIDEN_ASSIGN(const std::shared_ptr<detail::Storage> storage, detail::storage_for(location, options, libraries));
    DeltaTable table(std::make_shared<detail::DeltaLog>(detail::canonical_location(location), storage, libraries),
                     std::move(options));
    if (const Status read = table.log_->refresh(); !read)
      return detail::unless_being_dropped(*storage, table.log_->root, read.error());
    return table;
  }

  std::function<void(const std::string&)> on_notice;

  /// As of the last read or write; -1 if there is no table.
  std::int64_t version() const { return log_->snapshot().version; }
  const Schema& schema() const { return log_->snapshot().metadata.schema; }

  /// The versions still in the log that changed the schema.
  Result<std::vector<SchemaVersion>> schema_history() const {
    std::vector<SchemaVersion> versions;
    for (std::int64_t number = version(); number >= 0; --number) {
      WIDEN_ASSIGN(const std::optional<detail::Actions> commit, log_->read_commit(number));
      if (!commit) break;
      if (!commit->metadata) continue;
      const Schema& older = commit->metadata->schema;
      if (!versions.empty()) {
        for (const Change& change : diff(older, versions.front().schema))
          versions.front().changes.push_back(change.to_string());
        if (versions.front().changes.empty()) versions.erase(versions.begin());
      }
      versions.insert(versions.begin(), {static_cast<std::uint64_t>(number), older, {}});
    }
    if (versions.empty() && version() >= 0) versions.push_back({static_cast<std::uint64_t>(version()), schema(), {}});
    return versions;
  }

  /// Every row of the latest version, in its schema.
  Result<Rows> scan() {
    WIDEN_TRY(log_->refresh());
    WIDEN_TRY(check_exists());
    return rows_at(log_->snapshot());
  }

  /// The same for an earlier version.
  Result<Rows> scan(std::int64_t earlier_version) {
    WIDEN_TRY(log_->refresh());
    WIDEN_TRY(check_exists());
    WIDEN_ASSIGN(const detail::Snapshot old, log_->snapshot_at(earlier_version));
    return rows_at(old);
  }

  /// The rows of DESCRIBE HISTORY: the last versions that are still in the log, the newest first.
  Result<Rows> describe_history(std::uint64_t most = UINT64_MAX) const {
    WIDEN_TRY(check_exists());
    return detail::history_rows(*log_, most);
  }

  Result<std::int64_t> last_batch(const std::string& loader) override {
    if (!log_->knows_own_batches()) WIDEN_TRY(log_->refresh());
    return log_->snapshot().app_version(loader);
  }

  LoadHistory history(const std::string& loader) const override {
    return detail::load_history(log_->snapshot(), loader);
  }

  /// A batch that the table has already is skipped. One without a loader's name is not remembered.
  Status append(const RowsFor& rows_for, const BatchId& batch) override {
    return detail::transact(
        *this, batch.loader.empty() ? "WRITE" : "STREAMING UPDATE", [&](detail::Transaction& change) -> Status {
          if (!batch.loader.empty() && log_->snapshot().app_version(batch.loader) >= batch.number) return {};
          WIDEN_TRY(detail::notice_foreign_values(change));
          WIDEN_ASSIGN(const Rows rows, rows_for(change.metadata.schema));
          if (rows.schema.fields.empty()) return {};
          WIDEN_TRY(detail::in_file(log_->root, detail::admit(change, rows.schema, options_)));
          if (!batch.loader.empty()) detail::record_batch(change, batch);
          change.info.parameters = batch.loader.empty() ? detail::Properties{{"mode", "Append"}}
                                                        : detail::Properties{{"outputMode", "Append"},
                                                                             {"queryId", batch.loader},
                                                                             {"epochId", std::to_string(batch.number)}};
          return change.write(rows);
        });
  }

  /// Rows that are at hand. They can be read only once, so it fails if another writer changes the table's schema
  /// meanwhile.
  Status append(Rows rows) {
    bool is_read = false;
    return append(
        [&](const Schema&) -> Result<Rows> {
          if (!std::exchange(is_read, true)) return std::move(rows);
          return detail::input_error(errors::delta_concurrent_write, "Another writer changed the table's schema",
                                     "Append the rows again", log_->root);
        },
        {});
  }

  /// Replaces every row. Under overwriteSchema the columns and the partitioning are replaced too.
  Status overwrite(const RowsFor& rows_for) {
    return detail::transact(*this, "WRITE", [&](detail::Transaction& change) -> Status {
      change.info.parameters["mode"] = "Overwrite";
      WIDEN_TRY(change.remove_all());
      WIDEN_ASSIGN(const Rows rows,
                   rows_for(detail::table_options(options_).overwrite_schema ? Schema() : change.metadata.schema));
      if (detail::table_options(options_).overwrite_schema)
        WIDEN_TRY(
            detail::replace_schema(change, detail::adopted(rows.schema),
                                   detail::table_options(options_).partition_by.value_or(std::vector<std::string>())));
      WIDEN_TRY(detail::in_file(log_->root, detail::admit(change, rows.schema, options_)));
      return change.write(rows);
    });
  }

  /// Writes the files with older types again and drops the typeWidening feature. Returns how many there were.
  Result<std::uint64_t> rewrite() {
    Result<std::uint64_t> count = 0;
    const Status done = detail::transact(*this, "REORG", [&](detail::Transaction& change) -> Status {
      WIDEN_TRY(check_exists());
      WIDEN_TRY(count = detail::rewrite_old_files(change, true));
      detail::drop_type_widening(change);
      return {};
    });
    return done ? count : done.error();
  }

  /// What `widen retype` does, with the options that the table was opened with. `ddl` is as in schemaHints.
  Result<RetypeOutcome> retype(std::string_view ddl = {}) {
    Options options = options_;
    WIDEN_TRY(detail::complete_options(options));
    detail::Retyping retyping(ddl, options);
    Status last_attempt;
    const Status done = detail::transact(*this, "RETYPE", [&](detail::Transaction& change) {
      last_attempt = change.is_new() ? check_exists() : retyping.attempt(change);
      return last_attempt;
    });
    // A commit that failed may stand all the same, so its files are left for VACUUM.
    const Status discarded = done || !last_attempt ? retyping.discard(*log_) : Status();
    if (!discarded && on_notice) on_notice(detail::left_for_vacuum(discarded.error()));
    return done ? Result<RetypeOutcome>(std::move(retyping.outcome)) : done.error();
  }

  /// A new version with the rows and the schema of an earlier one.
  Result<FileChanges> restore(std::int64_t earlier_version) {
    return change_files("RESTORE",
                        [&](detail::Transaction& change) { return detail::restore(change, earlier_version); });
  }

  /// Joins small files.
  Result<FileChanges> optimize() {
    return change_files("OPTIMIZE", [](detail::Transaction& change) -> Result<FileChanges> {
      WIDEN_TRY(detail::notice_foreign_values(change));
      return detail::optimize(change);
    });
  }

  Status check_exists() const {
    if (version() >= 0) return {};
    return detail::input_error(errors::delta_missing_delta_table, "There is no Delta table here", "Check the path",
                               log_->root);
  }

  OutputLimits limits() const override {
    const auto check_column = [log = log_](const Field& column) -> Status {
      WIDEN_TRY(detail::check_names(column, log->snapshot().metadata.schema));
      return detail::check_storable(column);
    };
    const auto text_test_for = [log = log_, given = detail::table_options(options_).partition_by](const Field& column) {
      return detail::text_test_for(column, log->snapshot().metadata, given.value_or(std::vector<std::string>()));
    };
    return {check_column, text_test_for, true, log_->root};
  }

  /// Fails as any write would, if the table has a feature that widen lacks. It writes nothing, and so cannot tell
  /// whether a store has conditional writes.
  Status check_writable() const {
    return detail::in_file(log_->root, detail::check_writable(log_->snapshot().protocol, log_->snapshot().metadata));
  }

 private:
  friend detail::DeltaLog& detail::log_of(const DeltaTable& table);

  DeltaTable(std::shared_ptr<detail::DeltaLog> log, Options options)
      : log_(std::move(log)), options_(std::move(options)) {}

  Result<Rows> rows_at(const detail::Snapshot& snapshot) const {
    Result<Rows> rows = detail::DataFileReader::open(*log_, snapshot.metadata, snapshot.live_files());
    if (rows) rows->next = [kept = log_, next = std::move(rows->next)] { return next(); };
    return rows;
  }

  Result<FileChanges> change_files(const char* operation,
                                   const std::function<Result<FileChanges>(detail::Transaction&)>& work) {
    Result<FileChanges> changes = FileChanges();
    const Status done = detail::transact(*this, operation, [&](detail::Transaction& change) -> Status {
      WIDEN_TRY(check_exists());
      WIDEN_TRY(changes = work(change));
      return {};
    });
    return done ? changes : done.error();
  }

  std::shared_ptr<detail::DeltaLog> log_;
  Options options_;
};

inline detail::DeltaLog& detail::log_of(const DeltaTable& table) { return *table.log_; }

inline Status detail::transact(DeltaTable& table, const std::string& operation,
                               const std::function<Status(Transaction&)>& change) {
  WIDEN_TRY(table.check_writable());
  return transact(log_of(table), operation, table.on_notice, change);
}

}}  // namespace widen
