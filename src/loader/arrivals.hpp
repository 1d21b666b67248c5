// One round of looking for new files: by a listing, by the system's notifications, or by a queue.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "loader/queue_feed.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Refuses a request that no batch could meet.
Result<FileFilter> check_load(ReadRequest request, const FileSource& source);

class Arrivals {
 public:
  explicit Arrivals(FileFilter filter) : discovery_{std::move(filter)} {}

  /// Follows a source of widen's own. The queue may be null.
  void follow(std::shared_ptr<FolderSource> folder, std::shared_ptr<MessageQueue> queue);

  /// Calls `take` whenever files may have become pending.
  Status find(LoadContext& load, bool is_start, bool wants_every_file, const std::function<Status()>& take);

 private:
  /// A folder that may not be read is held as a file is.
  Result<std::vector<StoredFile>> list(LoadContext& load, bool wants_every_file) const;

  /// Neither inotify nor a queue tells of such a file again.
  Status retry_held_files(LoadContext& load);

  Discovery discovery_;
  std::shared_ptr<FolderSource> folder_;
  std::optional<QueueFeed> feed_;
};

}}}  // namespace widen
