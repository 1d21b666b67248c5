// A table's `_delta_log`: replaying it, following it, and adding to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "delta/log_files.hpp"
#include "delta/snapshot.hpp"
#include "read/feed_commit.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DeltaLog {
 public:
  DeltaLog(std::string table, std::shared_ptr<Storage> table_storage, Libraries given)
      : root(std::move(table)), storage(std::move(table_storage)), libraries(std::move(given)) {}

  std::string root;
  std::shared_ptr<Storage> storage;
  Libraries libraries;
  /// Only one loader uses this object, and its batches reach the table through nothing else. Requests to a store are
  /// then spared wherever a commit would find out all the same.
  bool has_one_loader = false;
  std::shared_ptr<FeedCommit> feed = std::make_shared<FeedCommit>();

  const Snapshot& snapshot() const { return snapshot_; }

  /// Reads what others have committed since. `on_commit` is told of each; of none if the log had to be read anew.
  Status refresh(const std::function<void(const Actions&)>& on_commit = {});

  /// Call it before a change. Where there was no table, one look for its first version is enough: the commit notices a
  /// log that has been made and cleaned since.
  Status catch_up();

  /// Tells how often the log was read from its start, or from a checkpoint.
  std::uint64_t readings() const { return readings_; }

  /// Tells whether the snapshot is sure to have the last batch of the one loader.
  bool knows_own_batches() const { return has_one_loader && !is_commit_unclear_; }

  /// The time that the next commit must state; none if the table has no such times.
  Result<std::optional<std::int64_t>> next_in_commit_millis() const;

  Result<LogFiles> files() const { return LogFiles::list(*storage, folder()); }

  /// The table at an earlier version, for as long as the log can build it.
  Result<Snapshot> snapshot_at(std::int64_t version) const;

  /// Gives none if the log does not have that version.
  Result<std::optional<Actions>> read_commit(std::int64_t version) const;

  /// Its `txnId` tells it from every other commit, also from one with the same actions. They get its `text_hash`.
  Result<Draft> draft_commit(Actions& actions, const CommitInfo& info) const;

  /// Gives false if another writer has taken the next version. After an error the commit may stand or not.
  Result<bool> commit(const Draft& draft, const Actions& actions);

  bool is_log_checkpoint_due() const;

  Status write_checkpoint() const;

  /// Deletes the versions that `delta.logRetentionDuration` no longer keeps, oldest first.
  Status clean() const;

  std::string folder() const { return root + "/_delta_log"; }

 private:
  /// Holds what `_last_checkpoint` says.
  struct CheckpointHint {
    std::int64_t version = -1;
    std::string path{};
  };

  /// The last version that is sure to be of the snapshot's table.
  struct KnownVersion {
    std::int64_t version = -1;
    std::uint64_t hash = 0;
  };

  enum class KnownCommit : std::uint8_t { same, missing, another };

  /// Every writer puts a time or a random name near the start, so the hash takes only this many bytes, and the size.
  static constexpr std::size_t hashed_bytes = 1024;

  static std::uint64_t hash_of_commit(std::string_view start, std::uint64_t size);

  /// Gives 0 if the log does not have that version.
  Result<std::uint64_t> hash_of_version(std::int64_t version) const;

  Result<KnownCommit> look_at_known_commit() const;

  Status check_snapshot() const;

  std::string version_path(std::int64_t version) const;
  std::string commit_path(std::int64_t version) const { return version_path(version) + ".json"; }
  std::string checkpoint_path(std::int64_t version) const { return version_path(version) + ".checkpoint.parquet"; }

  Status point_to_checkpoint(std::size_t actions) const;

  /// Version -1 if the file is missing or damaged. It is only a hint, so a listing then takes its place.
  Result<CheckpointHint> last_checkpoint() const;

  Result<bool> has_commit(std::int64_t version) const;

  /// Applies the commits after the snapshot's version, up to the first that is missing.
  Status follow(Snapshot& snapshot, const std::function<void(const Actions&)>& on_commit = {}) const;

  /// The latest version by way of `_last_checkpoint`, with no listing. It gives none if the log is not as that says.
  Result<std::optional<Snapshot>> from_last_checkpoint() const;

  /// The table at a version, or at the latest if that is earlier.
  Result<Snapshot> replay(std::int64_t wanted) const;

  Status load_checkpoint(const std::vector<std::string>& parts, Snapshot& into) const;

  Snapshot snapshot_;
  KnownVersion known_;
  std::uint64_t readings_ = 0;
  bool is_commit_unclear_ = false;
};

}}}  // namespace widen
