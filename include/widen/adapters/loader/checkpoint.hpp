// The file state in a local folder: a SQLite database, and a lock that ends with its process.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/io/file_lock.hpp"
#include "widen/adapters/io/local_storage.hpp"
#include "widen/adapters/loader/file_state.hpp"
#include "widen/adapters/loader/sqlite.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error no_checkpoint(const std::string& folder) {
  return input_error(errors::path_not_found, "There is no checkpoint here",
                     "Give the table that was loaded, and its checkpointLocation if it had one", folder);
}

inline Error checkpoint_in_use(const std::string& folder) {
  return input_error(errors::checkpoint_in_use, "Another loader is using this checkpoint",
                     "Wait for it, or give each source its own checkpointLocation", folder);
}

class Checkpoint final : public FileState {
 public:
  Checkpoint(Database database, std::unique_ptr<FileLock> lock)
      : lock_(std::move(lock)), database_(std::move(database)) {}

  /// To write, it makes the checkpoint if there is none, and holds its lock. Looking needs no lock.
  static Result<std::shared_ptr<FileState>> open(const std::string& location, bool may_write) {
    WIDEN_TRY(check_location(location));
    const std::string folder = canonical_location(location);
    const std::string path = folder + "/files.sqlite";
    if (!may_write)
      return ::access(path.c_str(), F_OK) == 0 ? open_database(path, false, nullptr) : no_checkpoint(folder);
    WIDEN_TRY(make_folders(folder));
    WIDEN_ASSIGN(std::unique_ptr<FileLock> lock, FileLock::take(folder + "/lock"));
    if (!lock) return checkpoint_in_use(folder);
    return open_database(path, true, std::move(lock));
  }

  /// An empty one that ends with the process. SQLite moves it to a temporary file as it grows.
  static Result<std::shared_ptr<FileState>> temporary() { return open_database("", true, nullptr); }

  Result<LoaderPosition> progress() override {
    LoaderPosition found;
    WIDEN_TRY(database_.query("SELECT * FROM progress", [&](Database::Row row) {
      found = {row.text(0), row.number(1), row.number(2) != 0};
      if (FileFormat format{}; read_value(row.text(3), format).empty()) found.format = format;
      if (row.has(4)) found.digest = row.number(4);
      if (row.has(5)) found.listed_micros = row.number(5);
    }));
    return found;
  }

  Result<std::vector<FileRecord>> from(const std::string& path, std::size_t most) override {
    return records("SELECT * FROM files WHERE path >= ? ORDER BY path LIMIT ?", path, most);
  }

  Result<std::vector<FileRecord>> oldest(Ingestion state, std::uint64_t most) override {
    return records("SELECT * FROM files WHERE state < 2 AND state = ? ORDER BY modified, path LIMIT ?", state,
                   std::min<std::uint64_t>(most, INT64_MAX));
  }

  Result<std::vector<FileRecord>> uncleaned(const CommitOrder& after, std::size_t most) override {
    return records(
        "SELECT * FROM files WHERE state = 2 AND archived = 0 AND (committed, path) > (?, ?) "
        "ORDER BY committed, path LIMIT ?",
        after.first, after.second, most);
  }

  Result<Backlog> backlog() override {
    Backlog found;
    WIDEN_TRY(
        database_.query("SELECT count(*), sum(size) FROM files WHERE state < 2 AND state = 0", [&](Database::Row row) {
          found = {static_cast<std::uint64_t>(row.number(0)), static_cast<std::uint64_t>(row.number(1))};
        }));
    return found;
  }

  Status save(std::span<const FileRecord> changed, const LoaderPosition& now) override {
    const auto no_rows = [](Database::Row) {};
    return change([&]() -> Status {
      for (const FileRecord& record : changed) {
        const auto insert = [&](const auto&... fields) {
          return database_.query("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                 no_rows, fields...);
        };
        WIDEN_TRY(visit_record(record, insert));
      }
      const std::string format(now.format ? format_names[static_cast<std::size_t>(*now.format)] : "");
      return database_.query(
          "UPDATE progress SET id = ?, committed = ?, has_listed = ?, format = ?, digest = ?, listed = ?", no_rows,
          now.id, now.committed, now.has_listed, format, now.digest, now.listed_micros);
    });
  }

  Status erase(std::span<const std::string> paths) override {
    return change([&]() -> Status {
      for (const std::string& path : paths)
        WIDEN_TRY(database_.query(
            "DELETE FROM files WHERE path = ?", [](Database::Row) {}, path));
      return {};
    });
  }

 private:
  static constexpr std::int64_t format_version = 5;
  /// The script at position N takes a checkpoint from format N to the next. The indexes hold only the files that are
  /// still to be loaded or cleaned, and a query must repeat the condition of one to use it.
  static constexpr std::array<const char*, format_version> upgrades{
      R"(
    CREATE TABLE progress (id BLOB, committed INTEGER, has_listed INTEGER, format BLOB);
    INSERT INTO progress VALUES ('', -1, 0, '');
    CREATE TABLE files (path BLOB PRIMARY KEY, size INTEGER, modified INTEGER, state INTEGER, discovered INTEGER,
      processed INTEGER, committed INTEGER, archived INTEGER, archive_mode INTEGER, move_location BLOB) WITHOUT ROWID;
    CREATE INDEX queue ON files (state, modified, path, size) WHERE state < 2;
    PRAGMA user_version = 1)",
      "ALTER TABLE progress ADD COLUMN digest INTEGER; PRAGMA user_version = 2",
      "ALTER TABLE files ADD COLUMN failure BLOB; ALTER TABLE files ADD COLUMN failed_under INTEGER; PRAGMA "
      "user_version = 3",
      "ALTER TABLE progress ADD COLUMN listed INTEGER; PRAGMA user_version = 4",
      R"(
    ALTER TABLE files ADD COLUMN tag BLOB; ALTER TABLE files ADD COLUMN gzip_encoded INTEGER;
    ALTER TABLE files ADD COLUMN content INTEGER; ALTER TABLE files ADD COLUMN loaded_as BLOB;
    CREATE INDEX uncleaned ON files (committed, path) WHERE state = 2 AND archived = 0;
    PRAGMA user_version = 5)"};

  template <class Work>
  Status change(Work work) {
    if (!lock_ || lock_->is_held()) return database_.transact(work);
    return usage_error(errors::checkpoint_in_use, "The checkpoint was locked before this process was forked",
                       "Open the loader in the process that runs it");
  }

  static Result<std::shared_ptr<FileState>> open_database(const std::string& path, bool may_write,
                                                          std::unique_ptr<FileLock> lock) {
    WIDEN_ASSIGN(Database database, Database::open(path, may_write));
    // With this journal a commit has reached the disk when it returns.
    if (may_write) WIDEN_TRY(database.run("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL"));
    std::int64_t version = 0;
    WIDEN_TRY(database.query("PRAGMA user_version", [&](Database::Row row) { version = row.number(0); }));
    if (version > format_version)
      return input_error(errors::unsupported_format_version, "The checkpoint has format " + std::to_string(version),
                         "Open it with a later release of widen", path);
    if (version == 0 && !may_write) return no_checkpoint(folder_of(path));
    // A checkpoint that is only inspected is not upgraded, since a loader of an older release may be using it.
    for (; may_write && version < format_version; ++version)
      WIDEN_TRY(database.transact([&] { return database.run(upgrades[static_cast<std::size_t>(version)]); }));
    return std::shared_ptr<FileState>(std::make_shared<Checkpoint>(std::move(database), std::move(lock)));
  }

  template <class... Values>
  Result<std::vector<FileRecord>> records(const char* sql, const Values&... values) {
    std::vector<FileRecord> found;
    const auto add = [&](Database::Row row) {
      // The columns that an older format lacks leave their fields as they are.
      int column = 0;
      visit_record(found.emplace_back(), [&](auto&... fields) { (row.read(column++, fields), ...); });
    };
    WIDEN_TRY(database_.query(sql, add, values...));
    return found;
  }

  std::unique_ptr<FileLock> lock_;
  Database database_;
};

}  // namespace detail

}}  // namespace widen
