#include "delta/vacuum.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "delta/load_records.hpp"
#include "delta/removal.hpp"
#include "io/locations.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr const char* vacuum_version_id = "widen.vacuum.1:version";
constexpr const char* vacuum_time_id = "widen.vacuum.1:before";

/// Another engine's RESTORE does not know of the commit, and can only be found out afterwards.
Status check_none_restored(DeltaLog& log, const std::vector<std::string>& deleted) {
  WIDEN_TRY(log.refresh());
  for (const auto& entry : log.snapshot().files) {
    const std::string path = location_of(entry.second.second, log.root);
    if (!std::binary_search(deleted.begin(), deleted.end(), path)) continue;
    return input_error(errors::delta_concurrent_write, "Another writer has brought this file back while it was deleted",
                       "RESTORE the version from before that writer's commit, which DESCRIBE HISTORY shows", path);
  }
  return {};
}

}  // namespace

bool begins_vacuum(const Actions& commit) { return commit.apps.contains(vacuum_version_id); }

Result<LastVacuum> LastVacuum::since(const DeltaLog& log, std::int64_t version) {
  const std::int64_t read = log.snapshot().app_version(vacuum_version_id);
  WIDEN_ASSIGN(Snapshot table, read > version ? log.snapshot_at(read) : Snapshot());
  return LastVacuum{std::move(table), log.snapshot().app_version(vacuum_time_id)};
}

bool LastVacuum::may_delete(const DataFile& file, const StoredFile& stored) const {
  const std::string path = percent_decoded(file.path);
  if (table.version < 0 || table.files.contains(path)) return false;
  const auto removal = table.tombstones.find({path, file.vector_id()});
  return (removal != table.tombstones.end() ? removal->second.millis : stored.modified_micros / 1000) <= before_millis;
}

Result<std::vector<std::string>> files_to_vacuum(const DeltaLog& log, std::int64_t before_millis) {
  WIDEN_ASSIGN(const std::vector<StoredFile> files, files_inside(log));
  return unneeded_files(log, files, before_millis);
}

Result<std::vector<std::string>> vacuum(DeltaLog& log, std::int64_t before_millis, const Notify& notify) {
  WIDEN_ASSIGN(const std::vector<StoredFile> files, files_inside(log));
  std::vector<std::string> paths = unneeded_files(log, files, before_millis);
  const auto is_draft = [](const std::string& path) { return base_name(path).starts_with(draft_prefix); };
  if (std::all_of(paths.begin(), paths.end(), is_draft)) {
    WIDEN_TRY(remove_files(*log.storage, log.root, paths));
    return paths;
  }

  const auto state_of_log = [&] { return std::pair(log.snapshot().version, log.snapshot().commit_hash); };
  auto judged_at = state_of_log();
  WIDEN_TRY(transact(log, "VACUUM START", notify, [&](Transaction& change) {
    if (std::exchange(judged_at, state_of_log()) != state_of_log()) paths = unneeded_files(log, files, before_millis);
    std::set<std::string> names;
    for (const std::string& path : paths) names.insert(bare_name(path));
    change.is_spoiled_by = [names](const Actions& other) {
      return std::any_of(other.added.begin(), other.added.end(),
                         [&](const DataFile& file) { return names.contains(bare_name(file.path)); });
    };
    change.apps[vacuum_version_id] = {log.snapshot().version, lasting_millis};
    change.apps[vacuum_time_id] = {std::max(before_millis, log.snapshot().app_version(vacuum_time_id)), lasting_millis};
    change.info.metrics["numFilesToDelete"] = paths.size();
    return change.is_new() ? Status(no_such_file(log.folder())) : Status();
  }));
  WIDEN_TRY(remove_files(*log.storage, log.root, paths));
  WIDEN_TRY(check_none_restored(log, paths));
  return paths;
}

}}}  // namespace widen
