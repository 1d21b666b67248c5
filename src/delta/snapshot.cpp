#include "delta/snapshot.hpp"

#include "delta/protocol.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

void Snapshot::apply(const Actions& actions) {
  if (actions.protocol) protocol = *actions.protocol;
  if (actions.metadata) metadata = *actions.metadata;
  if (actions.protocol || actions.metadata) {
    metadata.ignores_mapping = false;
    metadata.ignores_mapping = lacks_mapping_feature(protocol, metadata);
  }
  commit_hash = actions.text_hash;
  for (const auto& [id, app] : actions.apps) apps[id] = app;
  in_commit_millis = actions.record.in_commit_millis;
  for (const auto& [name, configuration] : actions.domains) {
    domains.erase(name);
    if (configuration) domains[name] = *configuration;
  }
  for (const DataFile& file : actions.removed) {
    std::string path = percent_decoded(file.path);
    if (const auto live = entry_of(path, file); live != files.end()) files.erase(live);
    tombstones[{std::move(path), file.vector_id()}] = file;
  }
  for (const DataFile& file : actions.added) {
    std::string path = percent_decoded(file.path);
    tombstones.erase({path, file.vector_id()});
    // A file that is only described anew keeps its place, so that the rows keep their order.
    files.try_emplace(std::move(path), arrivals++, DataFile()).first->second.second = file;
  }
}

const DataFile* Snapshot::find(const DataFile& file) const {
  const auto found = entry_of(percent_decoded(file.path), file);
  return found != files.end() ? &found->second.second : nullptr;
}

std::vector<DataFile> Snapshot::live_files() const {
  std::map<std::uint64_t, const DataFile*> ordered;
  for (const auto& entry : files) ordered[entry.second.first] = &entry.second.second;
  std::vector<DataFile> list;
  list.reserve(ordered.size());
  for (const auto& entry : ordered) list.push_back(*entry.second);
  return list;
}

std::chrono::milliseconds Snapshot::interval(const char* key, std::chrono::milliseconds length) const {
  const std::string text = metadata.property(key);
  return text.empty() || read_interval(text, length).empty() ? length : std::chrono::days(36'500);
}

}}}  // namespace widen
