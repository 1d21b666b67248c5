#include "delta/load_records.hpp"

#include <algorithm>

#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr std::string_view digest_prefix = "widen.batch.1:";
constexpr std::string_view checkpoint_prefix = "widen.checkpoint.1:";
constexpr std::string_view source_prefix = "widen.source.1:";

/// Gives the time of the newest file that widen has written to the table; INT64_MIN if there is none.
std::int64_t last_own_write_millis(const Snapshot& table) {
  std::int64_t last = INT64_MIN;
  for (const auto& entry : table.files) {
    const DataFile& file = entry.second.second;
    if (file.tags.contains(own_file_tag)) last = std::max(last, std::min(file.millis, lasting_millis));
  }
  return last;
}

std::string copy_id(const std::string& path) { return std::string(copied_prefix) + percent_encoded(path, "/:._-="); }

}  // namespace

void record_batch(Transaction& change, const BatchId& batch) {
  change.writes_input = true;
  change.apps[batch.loader] = {batch.number, lasting_millis};
  if (batch.digest) change.apps[std::string(digest_prefix) + batch.loader] = {*batch.digest, lasting_millis};
  if (!batch.places) return;
  const auto record = [&](std::string_view prefix, std::int64_t hash) {
    const std::string id = std::string(prefix) + batch.loader;
    if (change.log.snapshot().app_version(id) != hash) change.apps[id] = {hash, lasting_millis};
  };
  record(checkpoint_prefix, batch.places->checkpoint);
  record(source_prefix, batch.places->source);
}

LoadHistory load_history(const Snapshot& table, const std::string& loader) {
  LoadHistory history;
  if (const auto found = table.apps.find(std::string(digest_prefix) + loader); found != table.apps.end())
    history.digest = found->second.version;
  history.may_have_forgotten = table.metadata.properties.contains(txn_retention_key);
  // Only a loader that has committed nothing yet asks for the rest, which takes a walk over all the records.
  if (table.files.empty() || table.apps.contains(loader)) return history;
  history.last_write_micros = std::max<std::int64_t>(last_own_write_millis(table), 0) * 1000;
  const bool has_digests = std::any_of(table.apps.begin(), table.apps.end(),
                                       [](const auto& app) { return app.first.starts_with(digest_prefix); });
  for (const auto& [id, app] : table.apps) {
    if (id.starts_with("widen.")) continue;
    history.has_other_loaders = true;
    const LoaderPlaces places{table.app_version(std::string(checkpoint_prefix) + id),
                              table.app_version(std::string(source_prefix) + id)};
    // The oldest loaders wrote no digest. They can be told from Spark's streams only by the files that widen wrote.
    if (places.checkpoint >= 0) {
      history.other_loaders.emplace_back(places);
    } else if (table.apps.contains(std::string(digest_prefix) + id) ||
               (history.last_write_micros != 0 && !has_digests)) {
      history.other_loaders.emplace_back();
    }
  }
  return history;
}

bool was_copied(const Snapshot& table, const std::string& path) { return table.app_version(copy_id(path)) > 0; }

void record_copy(Transaction& change, const std::string& path) {
  change.writes_input = true;
  change.apps[copy_id(path)] = {1, lasting_millis};
}

void make_copies_lasting(Transaction& change) {
  for (const auto& [id, app] : change.log.snapshot().apps) {
    if (id.starts_with(copied_prefix) && app.version != 0 && app.updated_millis != lasting_millis)
      change.apps[id] = {app.version, lasting_millis};
  }
}

bool may_have_forgotten_copies(const Snapshot& table, const std::vector<Source>& files) {
  if (!table.metadata.properties.contains(txn_retention_key)) return false;
  for (const auto& [id, app] : table.apps) {
    if (id.starts_with(copied_prefix) && app.updated_millis == lasting_millis) return false;
  }
  const std::int64_t last_write = last_own_write_millis(table);
  return std::any_of(files.begin(), files.end(),
                     [&](const Source& file) { return file.modified_micros / 1000 < last_write; });
}

void forget_copies(Transaction& change) {
  for (const auto& [id, app] : change.log.snapshot().apps) {
    if (id.starts_with(copied_prefix) && app.version != 0) change.apps[id] = {0, now_micros() / 1000};
  }
}

}}}  // namespace widen
