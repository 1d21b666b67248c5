#include "loader/arrivals.hpp"

#include <set>
#include <string>

#include "loader/cleaner.hpp"
#include "loader/holding.hpp"
#include "read/read_options.hpp"
#include "read/settling.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<FileFilter> check_load(ReadRequest request, const FileSource& source) {
  request.on_notice = nullptr;
  WIDEN_TRY(take_defaults(request));
  WIDEN_TRY(complete_options(request.options));
  if (loader_options(request.options).max_files_per_trigger == 0 ||
      loader_options(request.options).max_bytes_per_trigger == 0U)
    return usage_error(errors::invalid_option_value, "A batch with a limit of 0 could take no file",
                       "Raise maxFilesPerTrigger or maxBytesPerTrigger");
  WIDEN_TRY(check_cleaning(request.options, source.root()));
  return FileFilter::make(request.options);
}

void Arrivals::follow(std::shared_ptr<FolderSource> folder, std::shared_ptr<MessageQueue> queue) {
  if (queue) feed_.emplace(std::move(queue), folder);
  folder_ = std::move(folder);
}

Status Arrivals::find(LoadContext& load, bool is_start, bool wants_every_file, const std::function<Status()>& take) {
  load.round_micros = now_micros();
  WIDEN_TRY(retry_held_files(load));
  if (!feed_) {
    WIDEN_ASSIGN(std::vector<StoredFile> files, list(load, wants_every_file));
    WIDEN_TRY(discovery_.take(load, std::move(files)));
    return take();
  }
  feed_->begin_round();
  for (Result<bool> has_more = true; *has_more;) {
    WIDEN_TRY(feed_->catch_up(load, discovery_, std::exchange(is_start, false)));
    WIDEN_TRY(has_more = feed_->take_messages(load, discovery_));
    WIDEN_TRY(take());
  }
  return {};
}

Result<std::vector<StoredFile>> Arrivals::list(LoadContext& load, bool wants_every_file) const {
  if (folder_ && holds_bad_files(load.options()))
    folder_->on_unreadable = [&load](const Error& error) { warn_of_held(load, error.file, error.to_string()); };
  Result<std::vector<StoredFile>> files = wants_every_file ? load.source->list() : load.source->changes();
  if (folder_) folder_->on_unreadable = nullptr;
  return files;
}

Status Arrivals::retry_held_files(LoadContext& load) {
  std::erase_if(load.retries, [&](const auto& retry) { return !load.held.contains(retry.first); });
  std::set<std::string> paths;
  for (const auto& retry : load.retries) {
    if (!waits_for_retry(load, retry.first)) paths.insert(retry.first);
  }
  if (paths.empty()) return {};
  WIDEN_ASSIGN(std::vector<StoredFile> files, find_or_hold(load, paths));
  // One that proves to be loaded or passed over needs no further try.
  for (const StoredFile& file : files) load.held.erase(file.path);
  return discovery_.take(load, std::move(files));
}

}}}  // namespace widen
