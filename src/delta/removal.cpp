#include "delta/removal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <utility>

#include "delta/file_reader.hpp"
#include "io/locations.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Tells whether a writer of the table would have given a file this path, which is relative to the root.
bool looks_like_own_file(std::string_view path) {
  std::vector<std::string> folders = split_text(path, '/');
  const std::string name = std::move(folders.back());
  folders.pop_back();
  if (path.starts_with("_delta_log/")) return name.starts_with(draft_prefix);
  return std::all_of(folders.begin(), folders.end(),
                     [](const std::string& folder) { return folder.find('=') != std::string::npos; }) &&
         (name.starts_with(draft_prefix) || (name.starts_with("part-") && name.ends_with(".parquet")));
}

}  // namespace

Result<std::vector<StoredFile>> files_inside(const DeltaLog& log) {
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

std::string bare_name(std::string_view path) {
  std::string name = fold_case(base_name(percent_decoded(percent_decoded(path))));
  std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c); });
  return name;
}

std::vector<std::string> unneeded_files(const DeltaLog& log, const std::vector<StoredFile>& files,
                                        std::int64_t before_millis) {
  std::map<std::string, std::int64_t> needed_until;
  const auto need = [&](const DataFile& file, std::int64_t millis) {
    std::int64_t& until = needed_until[canonical_location(location_of(file, log.root))];
    until = std::max(until, millis);
  };
  for (const auto& entry : log.snapshot().tombstones) need(entry.second, entry.second.millis);
  for (const auto& entry : log.snapshot().files) need(entry.second.second, INT64_MAX);

  std::set<std::string_view> listed;
  for (const StoredFile& file : files) listed.insert(file.path);
  std::set<std::string> kept_names;
  for (const auto& [path, until] : needed_until) {
    if (until > before_millis && !listed.contains(path)) kept_names.insert(bare_name(path));
  }

  std::vector<std::string> paths;
  for (const StoredFile& file : files) {
    const auto known = needed_until.find(file.path);
    const bool is_old = known != needed_until.end()
                            ? known->second <= before_millis
                            : looks_like_own_file(std::string_view(file.path).substr(log.root.size() + 1)) &&
                                  file.modified_micros / 1000 <= before_millis;
    if (is_old && !kept_names.contains(bare_name(file.path))) paths.push_back(file.path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

Status remove_files(Storage& storage, const std::string& root, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    WIDEN_TRY(storage.remove(path));
    std::string folder = folder_of(path);
    while (!is_in_store(folder) && folder.size() >= root.size() && ::rmdir(folder.c_str()) == 0)
      folder = folder_of(folder);
  }
  return {};
}

}}}  // namespace widen
