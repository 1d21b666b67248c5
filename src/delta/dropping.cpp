#include "delta/dropping.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "delta/removal.hpp"
#include "io/local_storage.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The list is the line `v1`, and then a line for each file: its percent-encoded path below the table.
std::string drop_list_path(const std::string& root) { return root + "/_widen/dropping"; }

/// Gives none if no DROP TABLE was left unfinished.
Result<std::optional<std::vector<std::string>>> read_drop_list(Storage& storage, const std::string& root) {
  WIDEN_ASSIGN(const std::optional<std::string> text, storage.read(drop_list_path(root)));
  if (!text) return std::optional<std::vector<std::string>>();
  std::vector<std::string> lines = split_text(*text, '\n');
  if (lines.empty() || lines[0] != "v1") {
    return input_error(errors::unsupported_format_version, "The list of an unfinished DROP TABLE has another format",
                       "Finish it with the release of widen that began it", drop_list_path(root));
  }
  lines.erase(lines.begin());
  const std::string folder = root + "/";
  for (std::string& line : lines) line = std::string(folder).append(percent_decoded(line));
  // Whoever can write to the table must not have files deleted elsewhere.
  std::erase_if(lines, [&](const std::string& path) {
    return !is_below(path, root) || path.find("/../") != std::string::npos || canonical_location(path) != path;
  });
  return std::optional(std::move(lines));
}

}  // namespace

Error unless_being_dropped(Storage& storage, const std::string& root, const Error& error) {
  if (error.error_class != errors::delta_log_damaged) return error;
  const Result<std::optional<StoredFile>> list = storage.find(drop_list_path(root));
  if (!list || !*list) return error;
  return input_error(errors::delta_table_being_dropped, "A DROP TABLE has failed midway", "Run it again", root);
}

Result<bool> finish_drop(Storage& storage, const std::string& root) {
  WIDEN_ASSIGN(std::optional<std::vector<std::string>> paths, read_drop_list(storage, root));
  if (!paths) return false;
  paths->push_back(drop_list_path(root));
  WIDEN_TRY(remove_files(storage, root, *paths));
  return true;
}

Status drop_table(const DeltaLog& log) {
  WIDEN_ASSIGN(const std::vector<StoredFile> files, files_inside(log));
  const std::string list = drop_list_path(log.root);
  const std::string old_log =
      is_in_store(log.root) ? log.folder() : log.root + "/" + std::string(draft_prefix) + random_uuid();
  std::vector<std::string> paths;
  for (const StoredFile& file : files) {
    if (is_below(file.path, log.folder())) paths.push_back(old_log + file.path.substr(log.folder().size()));
    if (is_below(file.path, log.root + "/_widen") && file.path != list) paths.push_back(file.path);
  }
  std::sort(paths.begin(), paths.end());
  // A pointer to a checkpoint that is gone would keep a new table from its first commit.
  std::stable_partition(paths.begin(), paths.end(),
                        [](const std::string& path) { return path.ends_with("/_last_checkpoint"); });
  const std::vector<std::string> data = unneeded_files(log, files, INT64_MAX);
  paths.insert(paths.end(), data.begin(), data.end());
  // A table may have been made over the remains of another.
  WIDEN_ASSIGN(const std::optional<std::vector<std::string>> earlier, read_drop_list(*log.storage, log.root));
  if (earlier) paths.insert(paths.end(), earlier->begin(), earlier->end());

  std::string text = "v1\n";
  for (const std::string& path : paths) text += percent_encoded(path.substr(log.root.size() + 1), "/._-=") + "\n";
  WIDEN_TRY(log.storage->replace(text, list));
  if (old_log != log.folder()) WIDEN_TRY(rename_for_good(log.folder(), old_log));
  paths.push_back(list);
  return remove_files(*log.storage, log.root, paths);
}

}}}  // namespace widen
