// One round of looking for new files: by a listing, by the system's notifications, or by a queue.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/loader/cleaner.hpp"
#include "widen/adapters/loader/discovery.hpp"
#include "widen/adapters/loader/queue_feed.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Refuses a request that no batch could meet.
inline Result<FileFilter> check_load(ReadRequest request, const FileSource& source) {
  request.on_notice = nullptr;
  WIDEN_TRY(take_given_schema(request));
  WIDEN_TRY(complete_options(request.options));
  if (loader_options(request.options).max_files_per_trigger == 0 ||
      loader_options(request.options).max_bytes_per_trigger == 0U)
    return usage_error(errors::invalid_option_value, "A batch with a limit of 0 could take no file",
                       "Raise maxFilesPerTrigger or maxBytesPerTrigger");
  WIDEN_TRY(check_cleaning(request.options, source.root()));
  return FileFilter::make(request.options);
}

class Arrivals {
 public:
  explicit Arrivals(FileFilter filter) : discovery_{std::move(filter)} {}

  /// For a source of widen's own. The queue may be null.
  void follow(std::shared_ptr<FolderSource> folder, std::shared_ptr<MessageQueue> queue) {
    if (queue) feed_.emplace(std::move(queue), folder);
    folder_ = std::move(folder);
  }

  /// Calls `take` whenever files may have become pending.
  Status find(LoadContext& load, bool is_start, bool wants_every_file, const std::function<Status()>& take) {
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

 private:
  /// A folder that may not be read is held as a file is.
  Result<std::vector<StoredFile>> list(LoadContext& load, bool wants_every_file) const {
    if (folder_ && holds_bad_files(load.options()))
      folder_->on_unreadable = [&load](const Error& error) { warn_of_held(load, error.file, error.to_string()); };
    Result<std::vector<StoredFile>> files = wants_every_file ? load.source->list() : load.source->changes();
    if (folder_) folder_->on_unreadable = nullptr;
    return files;
  }

  /// Neither inotify nor a queue tells of such a file again.
  Status retry_held_files(LoadContext& load) {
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

  Discovery discovery_;
  std::shared_ptr<FolderSource> folder_;
  std::optional<QueueFeed> feed_;
};

}}}  // namespace widen
