// Deletes a table's files: those that no version needs, or all. Whatever else lies in its folder stays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/delta/file_reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Whether a writer of the table would have given a file this path, which is relative to the root.
inline bool looks_like_own_file(std::string_view path) {
  std::vector<std::string> folders = split_text(path, '/');
  const std::string name = std::move(folders.back());
  folders.pop_back();
  if (path.starts_with("_delta_log/")) return name.starts_with(draft_prefix);
  return std::all_of(folders.begin(), folders.end(),
                     [](const std::string& folder) { return folder.find('=') != std::string::npos; }) &&
         (name.starts_with(draft_prefix) || (name.starts_with("part-") && name.ends_with(".parquet")));
}

/// The files in the table's folder, but for those behind a link and those of another table inside it.
inline Result<std::vector<StoredFile>> files_inside(const DeltaLog& log) {
  Result<std::vector<StoredFile>> files = log.storage->list(log.root, [](std::string_view) { return true; });
  WIDEN_TRY(files);
  std::set<std::string> others;
  for (const StoredFile& file : *files) {
    const std::size_t end = file.path.find("/_delta_log/", log.root.size() + 1);
    if (end != std::string::npos) others.insert(file.path.substr(0, end));
  }
  std::erase_if(*files, [&](const StoredFile& file) {
    return canonical_location(file.path) != file.path ||
           std::any_of(others.begin(), others.end(),
                       [&](const std::string& root) { return is_below(file.path, root); });
  });
  return files;
}

/// Files that left the table, or never joined it, before the time given.
inline std::vector<std::string> unneeded_files(const DeltaLog& log, const std::vector<StoredFile>& files,
                                               std::int64_t before_millis) {
  std::map<std::string, std::int64_t> needed_until;
  for (const auto& entry : log.snapshot().tombstones) {
    std::int64_t& until = needed_until[canonical_location(location_of(entry.second, log.root))];
    until = std::max(until, entry.second.millis);
  }
  for (const auto& entry : log.snapshot().files)
    needed_until[canonical_location(location_of(entry.second.second, log.root))] = INT64_MAX;
  std::vector<std::string> paths;
  for (const StoredFile& file : files) {
    const auto known = needed_until.find(file.path);
    if (known != needed_until.end() ? known->second <= before_millis
                                    : looks_like_own_file(std::string_view(file.path).substr(log.root.size() + 1)) &&
                                          file.modified_micros / 1000 <= before_millis)
      paths.push_back(file.path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

/// The folders that this leaves empty go too.
inline Status remove_files(const DeltaLog& log, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    WIDEN_TRY(log.storage->remove(path));
    std::string folder = folder_of(path);
    while (!is_in_store(folder) && folder.size() >= log.root.size() && ::rmdir(folder.c_str()) == 0)
      folder = folder_of(folder);
  }
  return {};
}

inline Status remove_table(const DeltaLog& log) {
  const Result<std::vector<StoredFile>> files = files_inside(log);
  WIDEN_TRY(files);
  const std::vector<std::string> data = unneeded_files(log, *files, INT64_MAX);
  // The log goes first and, on a file system, in one step, so that no part of a table can pass for the whole.
  const std::string old_log =
      is_in_store(log.root) ? log.folder() : log.root + "/" + std::string(draft_prefix) + random_uuid();
  if (old_log != log.folder()) WIDEN_TRY(log.storage->move(log.folder(), old_log));
  std::vector<std::string> paths;
  for (const StoredFile& file : *files) {
    if (is_below(file.path, log.folder())) paths.push_back(old_log + file.path.substr(log.folder().size()));
    if (is_below(file.path, log.root + "/_widen")) paths.push_back(file.path);
  }
  std::sort(paths.begin(), paths.end());
  WIDEN_TRY(remove_files(log, paths));
  return remove_files(log, data);
}

}}}  // namespace widen
