// The file state in a local folder: a SQLite database, and a lock that ends with its process.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/file_lock.hpp"
#include "loader/file_state.hpp"
#include "loader/sqlite.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error no_checkpoint(const std::string& folder);

Error checkpoint_in_use(const std::string& folder);

class Checkpoint final : public FileState {
 public:
  Checkpoint(Database database, std::unique_ptr<FileLock> lock)
      : lock_(std::move(lock)), database_(std::move(database)) {}

  /// To write, it makes the checkpoint if there is none, and holds its lock. Looking needs no lock.
  static Result<std::shared_ptr<FileState>> open(const std::string& location, bool may_write);

  /// An empty one that ends with the process. SQLite moves it to a temporary file as it grows.
  static Result<std::shared_ptr<FileState>> temporary() { return open_database("", true, nullptr); }

  Result<LoaderPosition> progress() override;

  Result<std::vector<FileRecord>> from(const std::string& path, std::size_t most) override;

  Result<std::vector<FileRecord>> oldest(Ingestion state, std::uint64_t most) override;

  Result<std::vector<FileRecord>> uncleaned(const CommitOrder& after, std::size_t most) override;

  Result<Backlog> backlog() override;

  Status save(std::span<const FileRecord> changed, const LoaderPosition& now) override;

  Status erase(std::span<const std::string> paths) override;

 private:
  static constexpr std::int64_t format_version = 6;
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
    PRAGMA user_version = 5)",
      "ALTER TABLE files ADD COLUMN passed_over BLOB; PRAGMA user_version = 6"};

  template <class Work>
  Status change(Work work) {
    if (!lock_ || lock_->is_held()) return database_.transact(work);
    return usage_error(errors::checkpoint_in_use, "The checkpoint was locked before this process was forked",
                       "Open the loader in the process that runs it");
  }

  static Result<std::shared_ptr<FileState>> open_database(const std::string& path, bool may_write,
                                                          std::unique_ptr<FileLock> lock);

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

}}}  // namespace widen
