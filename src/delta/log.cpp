#include "delta/log.hpp"

#include <algorithm>
#include <cstdlib>

#include "delta/feature_duties.hpp"
#include "delta/log_checkpoint.hpp"
#include "delta/protocol.hpp"
#include "io/libraries.hpp"
#include "io/locations.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/hash.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status DeltaLog::refresh(const std::function<void(const Actions&)>& on_commit) {
  if (snapshot_.version >= 0) WIDEN_TRY(follow(snapshot_, on_commit));
  // Once the version that we knew has been cleaned away, a missing next one no longer means that there is none. And
  // if another file has its place, the table was dropped and made again.
  WIDEN_ASSIGN(const KnownCommit known, look_at_known_commit());
  if (known != KnownCommit::same) {
    WIDEN_ASSIGN(std::optional<Snapshot> pointed, from_last_checkpoint());
    WIDEN_ASSIGN(Snapshot latest, pointed ? Result<Snapshot>(*std::move(pointed)) : replay(INT64_MAX));
    snapshot_ = std::move(latest);
    ++readings_;
  }
  known_ = {snapshot_.version, snapshot_.commit_hash};
  is_commit_unclear_ = false;
  return check_snapshot();
}

Status DeltaLog::catch_up() {
  if (!knows_own_batches() || snapshot_.version >= 0) return refresh();
  WIDEN_TRY(follow(snapshot_));
  known_ = {snapshot_.version, snapshot_.commit_hash};
  return check_snapshot();
}

Result<std::optional<std::int64_t>> DeltaLog::next_in_commit_millis() const {
  if (!has_in_commit_timestamps(snapshot_)) return std::optional<std::int64_t>();
  std::optional<std::int64_t> last = snapshot_.in_commit_millis;
  if (!last) {
    WIDEN_ASSIGN(const std::optional<Actions> commit, read_commit(snapshot_.version));
    if (commit) last = commit->record.in_commit_millis;
  }
  return std::optional(std::max(now_micros() / 1000, std::min(last.value_or(0), INT64_MAX - 1) + 1));
}

Result<Snapshot> DeltaLog::snapshot_at(std::int64_t version) const {
  WIDEN_ASSIGN(const LogFiles listed, files());
  const std::int64_t first =
      listed.commits.contains(0) || listed.checkpoints.empty() ? 0 : listed.checkpoints.begin()->first;
  if (version < first || version > snapshot_.version) {
    return input_error(errors::delta_version_not_found, "The log does not have version " + std::to_string(version),
                       "Give one from " + std::to_string(first) + " to " + std::to_string(snapshot_.version), root);
  }
  Result<Snapshot> old = replay(version);
  if (old && old->version != version) return damaged_log("lacks version " + std::to_string(version), root);
  if (old) WIDEN_TRY(in_file(root, check_readable(old->protocol, old->metadata)));
  return old;
}

Result<std::optional<Actions>> DeltaLog::read_commit(std::int64_t version) const {
  const std::string path = commit_path(version);
  WIDEN_ASSIGN(const std::optional<std::string> text, storage->read(path));
  if (!text) return std::optional<Actions>();
  ActionParser parser;
  WIDEN_TRY(in_file(path, parser.parse(*text)));
  parser.actions.text_hash = hash_of_commit(*text, text->size());
  return std::optional(std::move(parser.actions));
}

Result<Draft> DeltaLog::draft_commit(Actions& actions, const CommitInfo& info) const {
  Properties metrics;
  for (const auto& [name, count] : info.metrics) metrics[name] = std::to_string(count);
  const std::string about =
      json_object({{"inCommitTimestamp", json_if_any(info.in_commit_millis)},
                   {"timestamp", std::to_string(info.in_commit_millis.value_or(now_micros() / 1000))},
                   {"operation", json_string(info.operation)},
                   {"operationParameters", json_of_texts(info.parameters)},
                   {"readVersion", snapshot_.version < 0 ? "" : std::to_string(snapshot_.version)},
                   {"isBlindAppend", info.is_blind_append ? "true" : "false"},
                   {"operationMetrics", json_of_texts(metrics)},
                   {"tags", info.tags.empty() ? "" : json_of_texts(info.tags)},
                   {"engineInfo", json_string("widen/" + std::string(library_version))},
                   {"txnId", json_string(random_uuid())}});
  const std::string text = json_object({{"commitInfo", about}}) + "\n" + action_lines(actions);
  actions.text_hash = hash_of_commit(text, text.size());
  return storage->draft_of(commit_path(0), text);
}

Result<bool> DeltaLog::commit(const Draft& draft, const Actions& actions) {
  // A version that was cleaned away could be made again, and no reader would ever see it.
  WIDEN_ASSIGN(const KnownCommit known, look_at_known_commit());
  WIDEN_ASSIGN(const CheckpointHint checkpointed, known == KnownCommit::missing ? last_checkpoint() : CheckpointHint());
  const bool is_dropped = known == KnownCommit::missing && known_.hash != 0 && checkpointed.version < known_.version;
  if (known == KnownCommit::another || is_dropped || checkpointed.version > snapshot_.version) return false;
  is_commit_unclear_ = true;
  Result<bool> is_won = storage->create(draft, commit_path(snapshot_.version + 1));
  if (is_won && *is_won) {
    snapshot_.apply(actions);
    known_ = {++snapshot_.version, snapshot_.commit_hash};
  }
  is_commit_unclear_ = !is_won;
  return is_won;
}

bool DeltaLog::is_log_checkpoint_due() const {
  std::uint64_t interval = 10;
  static_cast<void>(read_value(snapshot_.metadata.property(checkpoint_interval_key), interval));
  return snapshot_.version > 0 &&
         static_cast<std::uint64_t>(snapshot_.version) % std::max<std::uint64_t>(interval, 1) == 0;
}

Status DeltaLog::write_checkpoint() const {
  const Metadata& metadata = snapshot_.metadata;
  // A table needs no checkpoints, so those of a form that widen does not write are left to other writers.
  if (metadata.is_on("delta.checkpoint.writeStatsAsStruct") ||
      fold_case(metadata.property("delta.checkpoint.writeStatsAsJson")) == "false")
    return {};
  Actions all{snapshot_.protocol, metadata, snapshot_.apps, {}, snapshot_.live_files()};
  all.domains.insert(snapshot_.domains.begin(), snapshot_.domains.end());
  const std::int64_t expired = now_micros() / 1000 - snapshot_.retention().count();
  for (const auto& entry : snapshot_.tombstones) {
    if (entry.second.millis > expired) all.removed.push_back(entry.second);
  }
  const std::string path = checkpoint_path(snapshot_.version);
  WIDEN_ASSIGN(const Draft draft, storage->draft(path));
  WIDEN_TRY(write_log_checkpoint(all, libraries, [&](std::string_view bytes) { return draft.file.write(bytes); }));
  WIDEN_ASSIGN(const bool is_ours, storage->create(draft, path));
  return is_ours ? point_to_checkpoint(2 + all.apps.size() + all.domains.size() + all.added.size() + all.removed.size())
                 : Status();
}

Status DeltaLog::clean() const {
  if (fold_case(snapshot_.metadata.property(log_cleanup_key)) == "false") return {};
  WIDEN_ASSIGN(const LogFiles listed, files());
  const std::int64_t first = listed.first_needed(now_micros() / 1000 - snapshot_.log_retention().count());
  WIDEN_ASSIGN(const CheckpointHint pointed, last_checkpoint());
  if (first < 0 || first > pointed.version || listed.all.begin()->first == first) return {};
  // Under checkpointProtection, the versions from before a feature was dropped go all at once or not at all.
  if (first < std::strtoll(snapshot_.metadata.property(protection_key).c_str(), nullptr, 10)) return {};
  // From now on that checkpoint is all that is left of the earlier versions, so it must be readable.
  Snapshot trial;
  WIDEN_TRY(load_checkpoint(listed.checkpoints.at(first), trial));
  // The commits go first, so that no reader meets one that a checkpoint was made to hide.
  for (const bool takes_checkpoints : {false, true}) {
    for (auto file = listed.all.begin(); file->first < first; ++file) {
      const bool is_checkpoint = base_name(file->second).find(".checkpoint.") != std::string_view::npos;
      if (is_checkpoint == takes_checkpoints) WIDEN_TRY(storage->remove(file->second));
    }
  }
  return {};
}

std::uint64_t DeltaLog::hash_of_commit(std::string_view start, std::uint64_t size) {
  return (stable_hash(start.substr(0, hashed_bytes)) + size) | 1U;
}

Result<std::uint64_t> DeltaLog::hash_of_version(std::int64_t version) const {
  if (version < 0) return 0;
  WIDEN_ASSIGN(const std::optional<FileStart> start, storage->read_start(commit_path(version), hashed_bytes));
  return start ? hash_of_commit(start->bytes, start->size) : 0;
}

Result<DeltaLog::KnownCommit> DeltaLog::look_at_known_commit() const {
  WIDEN_ASSIGN(const std::uint64_t hash, hash_of_version(known_.version));
  return hash == 0 ? KnownCommit::missing : hash == known_.hash ? KnownCommit::same : KnownCommit::another;
}

Status DeltaLog::check_snapshot() const {
  if (snapshot_.version >= 0 && snapshot_.metadata.id.empty()) return damaged_log("has no metaData", root);
  return in_file(root, check_readable(snapshot_.protocol, snapshot_.metadata));
}

std::string DeltaLog::version_path(std::int64_t version) const {
  std::string path = folder() + "/";
  append_digits(path, static_cast<std::uint64_t>(version), version_digits);
  return path;
}

Status DeltaLog::point_to_checkpoint(std::size_t actions) const {
  const std::string path = folder() + "/_last_checkpoint";
  WIDEN_ASSIGN(const Draft draft, storage->draft_of(path, json_object({{"version", std::to_string(snapshot_.version)},
                                                                       {"size", std::to_string(actions)}}) +
                                                              "\n"));
  // On a file system Spark keeps a checksum beside the file, and reads again and again while the two disagree.
  if (!is_in_store(root)) WIDEN_TRY(storage->remove(folder() + "/._last_checkpoint.crc"));
  return storage->replace(draft, path);
}

Result<DeltaLog::CheckpointHint> DeltaLog::last_checkpoint() const {
  WIDEN_ASSIGN(const std::optional<std::string> text, storage->read(folder() + "/_last_checkpoint"));
  simdjson::dom::parser parser;
  simdjson::dom::element json;
  std::int64_t version = -1;
  if (!text || parser.parse(*text).get(json) != simdjson::SUCCESS || json["version"].get(version) != simdjson::SUCCESS)
    return CheckpointHint();
  std::string_view name;
  const bool is_named = json["v2Checkpoint"]["path"].get(name) == simdjson::SUCCESS &&
                        number_at(base_name(name), 0, version_digits) == version;
  return CheckpointHint{version, is_named ? (folder() + "/").append(base_name(name)) : checkpoint_path(version)};
}

Result<bool> DeltaLog::has_commit(std::int64_t version) const {
  WIDEN_ASSIGN(const std::optional<StoredFile> found, storage->find(commit_path(version)));
  return found.has_value();
}

Status DeltaLog::follow(Snapshot& snapshot, const std::function<void(const Actions&)>& on_commit) const {
  while (true) {
    WIDEN_ASSIGN(const std::optional<Actions> next, read_commit(snapshot.version + 1));
    if (!next) return {};
    if (on_commit) on_commit(*next);
    snapshot.apply(*next);
    ++snapshot.version;
  }
}

Result<std::optional<Snapshot>> DeltaLog::from_last_checkpoint() const {
  WIDEN_ASSIGN(const CheckpointHint hint, last_checkpoint());
  Snapshot found;
  if (hint.version < 0 || !load_checkpoint({hint.path}, found)) return std::optional<Snapshot>();
  found.version = hint.version;
  WIDEN_TRY(follow(found));
  // A log that was cleaned meanwhile lacks the last version, and one with a gap goes on behind it.
  WIDEN_ASSIGN(const std::uint64_t last, hash_of_version(found.version));
  found.commit_hash = last;
  WIDEN_ASSIGN(const bool goes_on, has_commit(found.version + 2));
  return last != 0 && !goes_on ? std::optional(std::move(found)) : std::nullopt;
}

Result<Snapshot> DeltaLog::replay(std::int64_t wanted) const {
  WIDEN_ASSIGN(const LogFiles listed, files());
  std::int64_t latest = listed.commits.empty() ? -1 : std::min(listed.commits.rbegin()->first, wanted);
  // A checkpoint only saves time. One that its writer left empty or cut short is passed over, as long as the commits
  // that it stands for are there.
  Snapshot replayed;
  std::optional<Error> passed_over;
  for (auto newest = listed.checkpoints.rbegin(); newest != listed.checkpoints.rend() && replayed.version < 0;
       ++newest) {
    if (newest->first > wanted) continue;
    const Status loaded = load_checkpoint(newest->second, replayed);
    if (!loaded && loaded.error().error_class != errors::corrupt_file) return loaded.error();
    if (loaded) replayed.version = newest->first;
    if (!loaded && !passed_over) passed_over = loaded.error();
    latest = std::max(latest, newest->first);
  }
  while (replayed.version < latest) {
    WIDEN_ASSIGN(const std::optional<Actions> next, read_commit(++replayed.version));
    if (!next && passed_over) return *passed_over;
    if (!next) return damaged_log("lacks version " + std::to_string(replayed.version), root);
    replayed.apply(*next);
  }
  if (replayed.commit_hash != 0) return replayed;
  WIDEN_ASSIGN(const std::uint64_t hash, hash_of_version(replayed.version));
  replayed.commit_hash = hash;
  return replayed;
}

Status DeltaLog::load_checkpoint(const std::vector<std::string>& parts, Snapshot& into) const {
  ActionParser parser;
  const auto read_part = [&](const std::string& path) -> Status {
    WIDEN_ASSIGN(const LocalFile local, storage->fetch(path));
    return in_file(path, path.ends_with(".json") ? read_json_checkpoint(*local, parser)
                                                 : read_log_checkpoint(*local, libraries, parser));
  };
  for (const std::string& path : parts) WIDEN_TRY(read_part(path));
  for (const std::string& sidecar : std::exchange(parser.actions.sidecars, {}))
    WIDEN_TRY(read_part(folder() + "/_sidecars/" + percent_decoded(base_name(sidecar))));
  into.apply(parser.actions);
  return {};
}

}}}  // namespace widen
