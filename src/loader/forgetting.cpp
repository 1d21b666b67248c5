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

Result<std::vector<std::string>> forget_files(FileState& state, const std::string& pattern) {
  WIDEN_ASSIGN(const detail::PathPattern glob, detail::PathPattern::parse(pattern));
  // A file that was moved has a record for each of its paths, and any that stayed would keep it from loading.
  const auto first_of = [](const FileRecord& record) {
    return std::pair(record.loaded_as.empty() ? record.file.path : record.loaded_as, record.discovery_micros);
  };
  std::set<std::pair<std::string, std::int64_t>> files;
  const auto take_if_matching = [&](const FileRecord& record) -> Status {
    if (!glob.takes(record.file.path)) return {};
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
