#include "delta/table.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "delta/dropping.hpp"
#include "delta/feed_commits.hpp"
#include "delta/history.hpp"
#include "delta/keys.hpp"
#include "delta/load_records.hpp"
#include "delta/protocol.hpp"
#include "delta/retyping.hpp"
#include "delta/schema_change.hpp"
#include "delta/storable.hpp"
#include "delta/upkeep.hpp"
#include "io/locations.hpp"
#include "read/read_options.hpp"
#include "widen/adapters/file_source.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct DeltaTable::Access {
  static const std::shared_ptr<detail::DeltaLog>& log(const DeltaTable& table) { return table.log_; }
  static Options& options(DeltaTable& table) { return table.options_; }
};

Result<DeltaTable> DeltaTable::open(const std::string& location, Options options, const Libraries& libraries) {
  WIDEN_ASSIGN(const std::shared_ptr<detail::Storage> storage, detail::storage_for(location, options, libraries));
  DeltaTable table(std::make_shared<detail::DeltaLog>(detail::canonical_location(location), storage, libraries),
                   std::move(options));
  if (const Status read = table.log_->refresh(); !read)
    return detail::unless_being_dropped(*storage, table.log_->root, read.error());
  return table;
}

std::int64_t DeltaTable::version() const { return log_->snapshot().version; }

const Schema& DeltaTable::schema() const { return log_->snapshot().metadata.schema; }

Result<std::vector<SchemaStore::Version>> DeltaTable::schema_history() const {
  std::vector<SchemaStore::Version> versions;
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

Result<Rows> DeltaTable::scan() {
  WIDEN_TRY(log_->refresh());
  WIDEN_TRY(check_exists());
  return rows_at(log_->snapshot());
}

Result<Rows> DeltaTable::scan(std::int64_t earlier_version) {
  WIDEN_TRY(log_->refresh());
  WIDEN_TRY(check_exists());
  WIDEN_ASSIGN(const detail::Snapshot old, log_->snapshot_at(earlier_version));
  return rows_at(old);
}

Result<Rows> DeltaTable::describe_history(std::uint64_t most) const {
  WIDEN_TRY(check_exists());
  return detail::history_rows(*log_, most);
}

Result<std::int64_t> DeltaTable::last_batch(const std::string& loader) {
  if (!log_->knows_own_batches()) WIDEN_TRY(log_->refresh());
  return log_->snapshot().app_version(loader);
}

LoadHistory DeltaTable::history(const std::string& loader) const {
  return detail::load_history(log_->snapshot(), loader);
}

Status DeltaTable::append(const RowsFor& rows_for, const BatchId& batch) {
  detail::FeedCommits feed(*log_->feed, options_);
  Status done = detail::transact(
      *this, batch.loader.empty() ? "WRITE" : "STREAMING UPDATE", [&](detail::Transaction& change) -> Status {
        if (!batch.loader.empty() && log_->snapshot().app_version(batch.loader) >= batch.number) return {};
        WIDEN_TRY(detail::notice_foreign_values(change));
        if (!batch.loader.empty()) feed.open(change, batch.loader);
        WIDEN_ASSIGN(const Rows rows, rows_for(change.metadata.schema));
        if (rows.schema.fields.empty()) return {};
        if (!batch.loader.empty()) WIDEN_TRY(feed.take(change));
        WIDEN_TRY(detail::in_file(log_->root, detail::admit(change, rows.schema, options_)));
        if (!batch.loader.empty()) detail::record_batch(change, batch);
        change.info.parameters = batch.loader.empty() ? detail::Properties{{"mode", "Append"}}
                                                      : detail::Properties{{"outputMode", "Append"},
                                                                           {"queryId", batch.loader},
                                                                           {"epochId", std::to_string(batch.number)}};
        // Only a loader follows the key that the table remembers.
        const bool has_say = !batch.loader.empty() || detail::table_options(options_).key;
        WIDEN_ASSIGN(const detail::TableKey key,
                     has_say ? detail::key_for(change.metadata, options_) : detail::TableKey());
        if (has_say) WIDEN_TRY(detail::adopt_key(change, key));
        if (key.columns.empty()) return change.write(rows);
        if (!batch.loader.empty()) change.info.parameters["outputMode"] = "Update";
        WIDEN_ASSIGN(const std::uint64_t replaced, detail::write_by_key(change, rows, key, options_));
        log_->feed->replaced_rows = change.info.metrics["numReplacedRows"] = replaced;
        return {};
      });
  // A commit that failed may stand all the same, so its files are left for VACUUM.
  const Status discarded = done ? feed.discard(*log_) : Status();
  if (!discarded && on_notice) on_notice(detail::left_for_vacuum(discarded.error()));
  return done;
}

Status DeltaTable::append(Rows rows) {
  bool is_read = false;
  return append(
      [&](const Schema&) -> Result<Rows> {
        if (!std::exchange(is_read, true)) return std::move(rows);
        return detail::input_error(errors::delta_concurrent_write, "Another writer changed the table's schema",
                                   "Append the rows again", log_->root);
      },
      {});
}

Status DeltaTable::overwrite(const RowsFor& rows_for) {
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

Result<std::uint64_t> DeltaTable::rewrite() {
  Result<std::uint64_t> count = 0;
  const Status done = detail::transact(*this, "REORG", [&](detail::Transaction& change) -> Status {
    WIDEN_TRY(check_exists());
    WIDEN_TRY(count = detail::rewrite_old_files(change, true));
    detail::drop_type_widening(change);
    return {};
  });
  return done ? count : done.error();
}

Result<DeltaTable::RetypeOutcome> DeltaTable::retype(std::string_view ddl) {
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
  return done ? Result<DeltaTable::RetypeOutcome>(std::move(retyping.outcome)) : done.error();
}

Result<DeltaTable::FileChanges> DeltaTable::restore(std::int64_t earlier_version) {
  return change_files("RESTORE", [&](detail::Transaction& change) { return detail::restore(change, earlier_version); });
}

Result<DeltaTable::FileChanges> DeltaTable::optimize() {
  return change_files("OPTIMIZE", [](detail::Transaction& change) -> Result<DeltaTable::FileChanges> {
    WIDEN_TRY(detail::notice_foreign_values(change));
    return detail::optimize(change);
  });
}

Status DeltaTable::check_exists() const {
  if (version() >= 0) return {};
  return detail::input_error(errors::delta_missing_delta_table, "There is no Delta table here", "Check the path",
                             log_->root);
}

detail::OutputLimits DeltaTable::limits() const {
  const auto check_column = [log = log_](const Field& column) -> Status {
    WIDEN_TRY(detail::check_names(column, log->snapshot().metadata.schema));
    return detail::check_storable(column);
  };
  const auto text_test_for = [log = log_, given = detail::table_options(options_).partition_by](const Field& column) {
    return detail::text_test_for(column, log->snapshot().metadata, given.value_or(std::vector<std::string>()));
  };
  return {check_column, text_test_for, true, log_->root, false, false, log_->feed};
}

Status DeltaTable::check_writable() const {
  return detail::in_file(log_->root, detail::check_writable(log_->snapshot().protocol, log_->snapshot().metadata));
}

DeltaTable::DeltaTable(std::shared_ptr<detail::DeltaLog> log, Options options)
    : log_(std::move(log)), options_(std::move(options)) {}

Result<Rows> DeltaTable::rows_at(const detail::Snapshot& snapshot) const {
  Result<Rows> rows = detail::DataFileReader::open(*log_, snapshot.metadata, snapshot.live_files());
  if (rows) rows->next = [kept = log_, next = std::move(rows->next)] { return next(); };
  return rows;
}

Result<DeltaTable::FileChanges> DeltaTable::change_files(
    const char* operation, const std::function<Result<DeltaTable::FileChanges>(detail::Transaction&)>& work) {
  Result<DeltaTable::FileChanges> changes = DeltaTable::FileChanges();
  const Status done = detail::transact(*this, operation, [&](detail::Transaction& change) -> Status {
    WIDEN_TRY(check_exists());
    WIDEN_TRY(changes = work(change));
    return {};
  });
  return done ? changes : done.error();
}

namespace detail {

DeltaLog& log_of(const DeltaTable& table) { return *DeltaTable::Access::log(table); }

Options& options_of(DeltaTable& table) { return DeltaTable::Access::options(table); }

Result<bool> may_be_folder(const std::string& place, const ReadRequest& request) {
  std::error_code failure;
  if (place.find("://") == std::string::npos) return std::filesystem::is_directory(place, failure);
  WIDEN_ASSIGN(const std::shared_ptr<FileSource> source, open_source(place, request.options, request.libraries));
  WIDEN_ASSIGN(const std::optional<StoredFile> file, source->find(place));
  return !file.has_value();
}

Result<std::optional<DeltaTable>> table_at(const std::string& place, const ReadRequest& request) {
  WIDEN_ASSIGN(const bool is_folder, may_be_folder(place, request));
  if (!is_folder) return std::optional<DeltaTable>();
  WIDEN_ASSIGN(DeltaTable table, DeltaTable::open(place, request.options, request.libraries));
  return table.version() < 0 ? std::nullopt : std::optional(std::move(table));
}

Status settle_key(DeltaTable& table) {
  const Options& options = options_of(table);
  WIDEN_ASSIGN(const TableKey key, key_for(log_of(table).snapshot().metadata, options));
  if (!key.columns.empty()) WIDEN_TRY(require(log_of(table).libraries, Library::duckdb));
  WIDEN_ASSIGN(const TableKey known, key_for(log_of(table).snapshot().metadata, {}));
  if (key == known || table.schema().fields.empty()) return {};
  return transact(table, "SET TBLPROPERTIES", [&](Transaction& change) { return adopt_key(change, key); });
}

Status transact(DeltaTable& table, const std::string& operation, const std::function<Status(Transaction&)>& change) {
  WIDEN_TRY(table.check_writable());
  return transact(log_of(table), operation, table.on_notice, change);
}

}  // namespace detail

}}  // namespace widen
