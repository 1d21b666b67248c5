#include "delta/upkeep.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "delta/deletion_vectors.hpp"
#include "delta/feature_duties.hpp"
#include "delta/file_writer.hpp"
#include "delta/load_records.hpp"
#include "delta/protocol.hpp"
#include "delta/schema_change.hpp"
#include "delta/text_origins.hpp"
#include "delta/vacuum.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

void restore_metadata(Transaction& change, const Snapshot& old) {
  // Ids of columns are never given twice.
  const std::string last_id = change.metadata.property(last_column_id_key);
  const Metadata present = std::exchange(change.metadata, with_true_mapping(old.metadata));
  keep_last_identities(present, change.metadata);
  if (maps_columns(old.metadata) && !last_id.empty()) change.metadata.properties[last_column_id_key] = last_id;
  // Every file of a version without the feature has that version's types, so its readers get the table back too.
  if (!has_type_widening(old.protocol)) drop_type_widening(change);
  std::set<std::string> features = features_of(change.protocol);
  const std::size_t had = features.size();
  for (const std::string& name : features_of(old.protocol)) {
    if (!is_of_the_log(name)) features.insert(name);
  }
  if (features.size() != had) change.protocol = protocol_with(features);
}

}  // namespace

std::string cost_for_streams(bool changes_schema) {
  return changes_schema
             ? "a Spark stream that reads the table stops at this version, since columns have changed. Start it again "
               "with a new checkpoint"
             : "a Spark stream that reads the table stops at this version, since rows have changed. With "
               "skipChangeCommits it goes on, and misses the change";
}

bool breaks_streams(const Schema& before, const Schema& after) {
  const std::vector<Change> changes = diff(before, after);
  return std::any_of(changes.begin(), changes.end(), [](const Change& one) { return one.kind != ChangeKind::added; });
}

Result<FileChanges> restore(Transaction& change, std::int64_t version) {
  const Snapshot& now = change.log.snapshot();
  WIDEN_ASSIGN(const Snapshot old, change.log.snapshot_at(version));
  WIDEN_TRY(in_file(change.log.root, check_writable(old.protocol, old.metadata)));
  change.info.parameters["version"] = std::to_string(version);
  WIDEN_ASSIGN(const LastVacuum vacuum, LastVacuum::since(change.log, version));
  change.is_spoiled_by = begins_vacuum;
  FileChanges done;
  for (DataFile& file : change.old_files()) {
    if (old.find(file) != nullptr) continue;
    WIDEN_TRY(change.remove(std::move(file)));
    ++done.removed;
  }
  for (DataFile& file : old.live_files()) {
    if (const DataFile* const kept = now.find(file)) {
      DataFile restated = *kept;
      restated.partition_values = file.partition_values;
      if (kept->partition_values != file.partition_values) change.restate(std::move(restated));
      continue;
    }
    WIDEN_ASSIGN(const std::string of_vector,
                 file.deleted ? location_of(*file.deleted, change.log.root) : std::string());
    for (const std::string& path : {location_of(file, change.log.root), of_vector}) {
      if (path.empty()) continue;
      WIDEN_ASSIGN(const std::optional<StoredFile> found, change.log.storage->find(path));
      if (found && (path == of_vector || !vacuum.may_delete(file, *found))) continue;
      return input_error(
          errors::delta_restore_missing_data_files,
          "Version " + std::to_string(version) + " needs this file, which VACUUM may have deleted, or is about to",
          "Restore a later version", path);
    }
    change.add(std::move(file));
    ++done.added;
  }
  restore_metadata(change, old);
  // TRUNCATE and REPLACE forget the files of COPY INTO, whose rows are now back.
  for (const auto& [id, app] : old.apps) {
    if (id.starts_with(copied_prefix) && app.version > now.app_version(id)) change.apps[id] = app;
  }
  const bool changes_schema = breaks_streams(now.metadata.schema, old.metadata.schema);
  if (changes_schema || done.removed != 0) change.notices.push_back(cost_for_streams(changes_schema));
  if (done.removed != 0 && std::any_of(now.apps.begin(), now.apps.end(), [&](const auto& app) {
        return !app.first.starts_with(vacuum_prefix) && app.second.version != old.app_version(app.first);
      }))
    change.notices.emplace_back(
        "the files that were loaded since still count as loaded. `widen state --forget` lets the loader take one "
        "again, and the option force lets COPY INTO");
  return done;
}

Result<FileChanges> optimize(Transaction& change) {
  std::map<std::pair<PartitionValues, Properties>, std::vector<DataFile>> small;
  for (DataFile& file : change.log.snapshot().live_files()) {
    // Joining would undo the order of a clustered file.
    if (file.size < DataFileWriter::most_file_bytes / 2 && !file.clustered_by)
      small[{file.partition_values, text_origin_tags(file)}].push_back(std::move(file));
  }
  FileChanges done;
  for (const auto& [partition, files] : small) {
    if (files.size() < 2 && !files[0].deleted) continue;
    WIDEN_TRY(change.rewrite(files));
    done.removed += files.size();
  }
  done.added = change.files_written();
  return done;
}

}}}  // namespace widen
