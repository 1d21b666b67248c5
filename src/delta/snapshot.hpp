// A table at one version.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "delta/property_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Snapshot {
  std::int64_t version = -1;  ///< -1: there is no table yet.
  Protocol protocol;
  Metadata metadata;
  std::map<std::string, AppVersion> apps;
  /// The files are kept by decoded path, each with its place in the order of arrival.
  std::map<std::string, std::pair<std::uint64_t, DataFile>> files;
  /// These are kept by decoded path and deletion vector.
  std::map<std::pair<std::string, std::string>, DataFile> tombstones;
  std::map<std::string, std::string> domains;
  std::optional<std::int64_t> in_commit_millis;  ///< It is also none if the version came from a checkpoint.
  std::uint64_t arrivals = 0;
  std::uint64_t commit_hash = 0;  ///< The `text_hash` of its version.

  void apply(const Actions& actions);

  /// The live file with that one's path and deleted rows, or null.
  const DataFile* find(const DataFile& file) const;

  decltype(files)::const_iterator entry_of(const std::string& decoded_path, const DataFile& file) const {
    const auto found = files.find(decoded_path);
    return found != files.end() && found->second.second.vector_id() == file.vector_id() ? found : files.end();
  }

  /// Oldest first.
  std::vector<DataFile> live_files() const;

  std::int64_t app_version(const std::string& id) const { return apps.contains(id) ? apps.at(id).version : -1; }

  /// Tells how long a removed file is kept for readers of older versions.
  std::chrono::milliseconds retention() const { return interval(file_retention_key, std::chrono::weeks(1)); }

  /// Tells how long a version is kept in the log.
  std::chrono::milliseconds log_retention() const { return interval(log_retention_key, std::chrono::days(30)); }

  /// A value that cannot be read keeps everything.
  std::chrono::milliseconds interval(const char* key, std::chrono::milliseconds length) const;
};

}}}  // namespace widen
