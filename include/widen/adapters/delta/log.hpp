// A table's `_delta_log`: replaying it, following it, and adding to it.
#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/delta/log_checkpoint.hpp"
#include "widen/adapters/delta/property_values.hpp"
#include "widen/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Snapshot {
  std::int64_t version = -1;  ///< -1: there is no table yet.
  Protocol protocol;
  Metadata metadata;
  std::map<std::string, AppVersion> apps;
  /// By decoded path, each with its place in the order of arrival.
  std::map<std::string, std::pair<std::uint64_t, DataFile>> files;
  std::map<std::string, DataFile> tombstones;
  std::uint64_t arrivals = 0;

  void apply(const Actions& actions) {
    if (actions.protocol) protocol = *actions.protocol;
    if (actions.metadata) metadata = *actions.metadata;
    for (const auto& [id, app] : actions.apps) apps[id] = app;
    for (const DataFile& file : actions.removed) {
      files.erase(percent_decoded(file.path));
      tombstones[percent_decoded(file.path)] = file;
    }
    for (const DataFile& file : actions.added) {
      tombstones.erase(percent_decoded(file.path));
      files[percent_decoded(file.path)] = {arrivals++, file};
    }
  }

  /// Oldest first.
  std::vector<DataFile> live_files() const {
    std::map<std::uint64_t, const DataFile*> ordered;
    for (const auto& entry : files) ordered[entry.second.first] = &entry.second.second;
    std::vector<DataFile> list;
    list.reserve(ordered.size());
    for (const auto& entry : ordered) list.push_back(*entry.second);
    return list;
  }

  std::int64_t app_version(const std::string& id) const { return apps.contains(id) ? apps.at(id).version : -1; }

  /// How long a removed file is kept for readers of older versions.
  std::chrono::milliseconds retention() const {
    std::chrono::milliseconds length = std::chrono::weeks(1);
    const std::string text = metadata.property(file_retention_key);
    return text.empty() || read_interval(text, length).empty() ? length : std::chrono::days(36'500);
  }
};

class DeltaLog {
 public:
  DeltaLog(std::string table, std::shared_ptr<Storage> table_storage, Libraries given)
      : root(std::move(table)), storage(std::move(table_storage)), libraries(std::move(given)) {}

  std::string root;
  std::shared_ptr<Storage> storage;
  Libraries libraries;

  const Snapshot& snapshot() const { return snapshot_; }

  /// Reads what others have committed since. `on_commit` is told of each; of none if the log had to be read anew.
  Status refresh(const std::function<void(const Actions&)>& on_commit = {}) {
    // Once our own version has been cleaned away, a missing next one no longer means that there is none.
    const Result<std::optional<StoredFile>> own =
        snapshot_.version < 0 ? std::optional<StoredFile>() : storage->find(commit_path(snapshot_.version));
    WIDEN_TRY(own);
    if (!*own) WIDEN_TRY(replay());
    while (true) {
      const Result<std::optional<Actions>> next = read_commit(snapshot_.version + 1);
      WIDEN_TRY(next);
      if (!*next) break;
      if (on_commit && *own) on_commit(**next);
      snapshot_.apply(**next);
      ++snapshot_.version;
    }
    if (snapshot_.version >= 0 && snapshot_.metadata.id.empty()) return damaged_log("has no metaData", root);
    return in_file(root, check_readable(snapshot_.protocol, snapshot_.metadata));
  }

  /// None if the log does not have that version.
  Result<std::optional<Actions>> read_commit(std::int64_t version) const {
    const std::string path = commit_path(version);
    const Result<std::optional<StoredFile>> found = storage->find(path);
    WIDEN_TRY(found);
    if (!*found) return std::optional<Actions>();
    const Result<std::string> text = storage->read(path);
    WIDEN_TRY(text);
    ActionParser parser;
    WIDEN_TRY(in_file(path, parser.parse(*text)));
    return std::optional(std::move(parser.actions));
  }

  /// Its `txnId` tells it from every other commit, also from one with the same actions.
  Result<Draft> draft_commit(const Actions& actions, const CommitInfo& info) const {
    Properties metrics;
    for (const auto& [name, count] : info.metrics) metrics[name] = std::to_string(count);
    const std::string about =
        json_object({{"timestamp", std::to_string(now_micros() / 1000)},
                     {"operation", json_string(info.operation)},
                     {"operationParameters", json_of_texts(info.parameters)},
                     {"readVersion", snapshot_.version < 0 ? "" : std::to_string(snapshot_.version)},
                     {"isBlindAppend", info.is_blind_append ? "true" : "false"},
                     {"operationMetrics", json_of_texts(metrics)},
                     {"engineInfo", json_string("widen/" + std::string(library_version))},
                     {"txnId", json_string(random_uuid())}});
    return storage->draft_of(commit_path(0), json_object({{"commitInfo", about}}) + "\n" + action_lines(actions));
  }

  /// False if another writer has taken the next version. After an error the commit may stand or not.
  Result<bool> commit(const Draft& draft, const Actions& actions) {
    Result<bool> is_won = storage->create(draft, commit_path(snapshot_.version + 1));
    if (!is_won || !*is_won) return is_won;
    snapshot_.apply(actions);
    ++snapshot_.version;
    return true;
  }

  bool is_log_checkpoint_due() const {
    std::uint64_t interval = 10;
    static_cast<void>(read_value(snapshot_.metadata.property(checkpoint_interval_key), interval));
    return snapshot_.version > 0 &&
           static_cast<std::uint64_t>(snapshot_.version) % std::max<std::uint64_t>(interval, 1) == 0;
  }

  Status write_checkpoint() const {
    const Metadata& metadata = snapshot_.metadata;
    // A table needs no checkpoints, so those of a form that widen does not write are left to other writers.
    if (metadata.is_on("delta.checkpoint.writeStatsAsStruct") ||
        fold_case(metadata.property("delta.checkpoint.writeStatsAsJson")) == "false")
      return {};
    Actions all{snapshot_.protocol, metadata, snapshot_.apps, {}, snapshot_.live_files()};
    const std::int64_t expired = now_micros() / 1000 - snapshot_.retention().count();
    for (const auto& entry : snapshot_.tombstones) {
      if (entry.second.millis > expired) all.removed.push_back(entry.second);
    }
    const std::string path = version_path(snapshot_.version) + ".checkpoint.parquet";
    const Result<Draft> draft = storage->draft(path);
    WIDEN_TRY(draft);
    WIDEN_TRY(write_log_checkpoint(all, libraries, [&](std::string_view bytes) { return draft->file.write(bytes); }));
    const Result<bool> is_ours = storage->create(*draft, path);
    WIDEN_TRY(is_ours);
    return *is_ours ? point_to_checkpoint(2 + all.apps.size() + all.added.size() + all.removed.size()) : Status();
  }

  std::string folder() const { return root + "/_delta_log"; }

 private:
  static constexpr std::size_t version_digits = 20;

  std::string version_path(std::int64_t version) const {
    std::string path = folder() + "/";
    append_digits(path, static_cast<std::uint64_t>(version), version_digits);
    return path;
  }
  std::string commit_path(std::int64_t version) const { return version_path(version) + ".json"; }

  Status point_to_checkpoint(std::size_t actions) const {
    const std::string path = folder() + "/_last_checkpoint";
    const Result<Draft> draft = storage->draft_of(
        path, json_object({{"version", std::to_string(snapshot_.version)}, {"size", std::to_string(actions)}}) + "\n");
    WIDEN_TRY(draft);
    // On a file system Spark keeps a checksum beside the file, and reads again and again while the two disagree.
    if (!is_s3(root)) WIDEN_TRY(storage->remove(folder() + "/._last_checkpoint.crc"));
    return storage->replace(*draft, path);
  }

  static std::int64_t number_at(std::string_view name, std::size_t at, std::size_t size) {
    std::int64_t number = -1;
    const bool is_whole =
        name.size() >= at + size && std::from_chars(&name[at], &name[at] + size, number).ptr == &name[at] + size;
    return is_whole ? number : -1;
  }

  /// How many files the checkpoint has that this name belongs to; 0 if it is of none that widen reads.
  static std::int64_t checkpoint_parts(std::string_view name) {
    name.remove_prefix(version_digits);
    if (name == ".checkpoint.parquet") return 1;
    const bool is_part = name.size() == 41 && name.starts_with(".checkpoint.") && name.ends_with(".parquet");
    return is_part ? std::max<std::int64_t>(number_at(name, 23, 10), 0) : 0;
  }

  Status replay() {
    const Result<std::vector<StoredFile>> entries = storage->list(folder(), [](std::string_view name) {
      return name.find('/') == std::string_view::npos && number_at(name, 0, version_digits) >= 0;
    });
    WIDEN_TRY(entries);
    std::int64_t latest = -1;
    std::map<std::pair<std::int64_t, std::int64_t>, std::vector<std::string>> checkpoints;
    for (const StoredFile& entry : *entries) {
      const std::string_view name = base_name(entry.path);
      const std::int64_t version = number_at(name, 0, version_digits);
      if (name.substr(version_digits) == ".json") latest = std::max(latest, version);
      if (checkpoint_parts(name) != 0) checkpoints[{version, checkpoint_parts(name)}].push_back(entry.path);
    }
    std::erase_if(checkpoints, [](const auto& entry) { return std::ssize(entry.second) != entry.first.second; });
    // A checkpoint only saves time. One that its writer left empty or cut short is passed over, as long as the commits
    // that it stands for are there.
    Snapshot replayed;
    std::optional<Error> passed_over;
    for (auto newest = checkpoints.rbegin(); newest != checkpoints.rend() && replayed.version < 0; ++newest) {
      const Status loaded = load_checkpoint(newest->second, replayed);
      if (!loaded && loaded.error().error_class != errors::corrupt_file) return loaded.error();
      if (loaded) replayed.version = newest->first.first;
      if (!loaded && !passed_over) passed_over = loaded.error();
      latest = std::max(latest, newest->first.first);
    }
    while (replayed.version < latest) {
      const Result<std::optional<Actions>> next = read_commit(++replayed.version);
      WIDEN_TRY(next);
      if (!*next && passed_over) return *passed_over;
      if (!*next)
        return damaged_log("lacks version " + std::to_string(replayed.version) + ", or has it only in a v2Checkpoint",
                           root);
      replayed.apply(**next);
    }
    snapshot_ = std::move(replayed);
    return {};
  }

  Status load_checkpoint(const std::vector<std::string>& parts, Snapshot& into) const {
    ActionParser parser;
    for (const std::string& path : parts) {
      const Result<LocalFile> local = storage->fetch(path);
      WIDEN_TRY(local);
      WIDEN_TRY(in_file(path, read_log_checkpoint(**local, libraries, parser)));
    }
    into.apply(parser.actions);
    return {};
  }

  Snapshot snapshot_;
};

}}}  // namespace widen
