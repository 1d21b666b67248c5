// `widen state --forget`.

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/glob.hpp"
#include "io/locations.hpp"
#include "loader/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// A relative pattern matches the end of a path, in whole names. An absolute one also matches what is below it.
bool matches_end(const Glob& pattern, bool is_absolute, std::string_view path) {
  if (is_absolute) return pattern.takes(path.substr(path.starts_with('/') ? 1 : 0));
  for (std::size_t slash = 0; (slash = path.find('/', slash)) != std::string_view::npos;) {
    const std::string_view end = path.substr(++slash);
    const std::size_t last = end.rfind('/');
    if (pattern.takes(end) && (last == std::string_view::npos || !pattern.takes(end.substr(0, last)))) return true;
  }
  return false;
}

}  // namespace

}  // namespace detail

Result<std::vector<std::string>> forget_files(FileState& state, const std::string& pattern) {
  const bool is_url = detail::is_in_store(pattern);
  WIDEN_ASSIGN(const detail::Glob glob, detail::Glob::parse(is_url ? pattern.substr(pattern.find('/')) : pattern));
  // A file that was moved has a record for each of its paths, and any that stayed would keep it from loading.
  const auto first_of = [](const FileRecord& record) {
    return std::pair(record.loaded_as.empty() ? record.file.path : record.loaded_as, record.discovery_micros);
  };
  std::set<std::pair<std::string, std::int64_t>> files;
  const auto take_if_matching = [&](const FileRecord& record) -> Status {
    const std::string_view path = record.file.path;
    if (path != pattern && !detail::matches_end(glob, is_url || pattern.starts_with('/'),
                                                path.substr(detail::is_in_store(path) ? path.find('/') + 1 : 0)))
      return {};
    if (record.state == Ingestion::processing) {
      return detail::input_error(errors::checkpoint_in_use,
                                 "The file is in an open batch, which the table may have or not",
                                 "Run the load once more with -o onBadFile=hold", record.file.path);
    }
    files.insert(first_of(record));
    return {};
  };
  if (!pattern.empty()) WIDEN_TRY(detail::for_each_record(state, take_if_matching));
  std::vector<std::string> paths;
  WIDEN_TRY(detail::for_each_record(state, [&](const FileRecord& record) {
    if (files.contains(first_of(record))) paths.push_back(record.file.path);
    return Status();
  }));
  if (paths.empty())
    return detail::input_error(errors::path_not_found,
                               "No file that the loader knows matches " + detail::cited(pattern),
                               "`widen state` lists them");
  // No message will tell of these files again.
  WIDEN_ASSIGN(LoaderPosition position, state.progress());
  if (std::exchange(position.listed_micros, 0) != 0) WIDEN_TRY(state.save({}, position));
  WIDEN_TRY(state.erase(paths));
  return paths;
}

}}  // namespace widen
