#include "loader/checkpoint.hpp"

#include <unistd.h>

#include <algorithm>

#include "io/local_storage.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error no_checkpoint(const std::string& folder) {
  return input_error(errors::path_not_found, "There is no checkpoint here",
                     "Give the table that was loaded, and its checkpointLocation if it had one", folder);
}

Error checkpoint_in_use(const std::string& folder) {
  return input_error(errors::checkpoint_in_use, "Another loader is using this checkpoint",
                     "Wait for it, or give each source its own checkpointLocation", folder);
}

Result<std::shared_ptr<FileState>> Checkpoint::open(const std::string& location, bool may_write) {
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

Result<LoaderPosition> Checkpoint::progress() {
  LoaderPosition found;
  WIDEN_TRY(database_.query("SELECT * FROM progress", [&](Database::Row row) {
    found = {row.text(0), row.number(1), row.number(2) != 0};
    if (FileFormat format{}; read_value(row.text(3), format).empty()) found.format = format;
    if (row.has(4)) found.digest = row.number(4);
    if (row.has(5)) found.listed_micros = row.number(5);
  }));
  return found;
}

Result<std::vector<FileRecord>> Checkpoint::from(const std::string& path, std::size_t most) {
  return records("SELECT * FROM files WHERE path >= ? ORDER BY path LIMIT ?", path, most);
}

Result<std::vector<FileRecord>> Checkpoint::oldest(Ingestion state, std::uint64_t most) {
  return records("SELECT * FROM files WHERE state < 2 AND state = ? ORDER BY modified, path LIMIT ?", state,
                 std::min<std::uint64_t>(most, INT64_MAX));
}

Result<std::vector<FileRecord>> Checkpoint::uncleaned(const CommitOrder& after, std::size_t most) {
  return records(
      "SELECT * FROM files WHERE state = 2 AND archived = 0 AND (committed, path) > (?, ?) "
      "ORDER BY committed, path LIMIT ?",
      after.first, after.second, most);
}

Result<Backlog> Checkpoint::backlog() {
  Backlog found;
  WIDEN_TRY(
      database_.query("SELECT count(*), sum(size) FROM files WHERE state < 2 AND state = 0", [&](Database::Row row) {
        found = {static_cast<std::uint64_t>(row.number(0)), static_cast<std::uint64_t>(row.number(1))};
      }));
  return found;
}

Status Checkpoint::save(std::span<const FileRecord> changed, const LoaderPosition& now) {
  const auto no_rows = [](Database::Row) {};
  return change([&]() -> Status {
    for (const FileRecord& record : changed) {
      const auto insert = [&](const auto&... fields) {
        return database_.query(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", no_rows,
            fields...);
      };
      WIDEN_TRY(visit_record(record, insert));
    }
    const std::string format(now.format ? format_names[static_cast<std::size_t>(*now.format)] : "");
    return database_.query(
        "UPDATE progress SET id = ?, committed = ?, has_listed = ?, format = ?, digest = ?, listed = ?", no_rows,
        now.id, now.committed, now.has_listed, format, now.digest, now.listed_micros);
  });
}

Status Checkpoint::erase(std::span<const std::string> paths) {
  return change([&]() -> Status {
    for (const std::string& path : paths)
      WIDEN_TRY(database_.query(
          "DELETE FROM files WHERE path = ?", [](Database::Row) {}, path));
    return {};
  });
}

Result<std::shared_ptr<FileState>> Checkpoint::open_database(const std::string& path, bool may_write,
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

}}}  // namespace widen
