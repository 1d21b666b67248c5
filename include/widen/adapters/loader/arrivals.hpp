// One round of looking for new files: by a listing, by the system's notifications, or by a queue.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "widen/adapters/loader/cleaner.hpp"
#include "widen/adapters/loader/discovery.hpp"
#include "widen/adapters/loader/queue_feed.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Refuses a request that no batch could meet.
inline Result<FileFilter> check_load(ReadRequest request, const FileSource& source) {
  request.on_notice = nullptr;
  WIDEN_TRY(SchemaStep::prepare(request));
  WIDEN_TRY(complete_options(request.options));
  if (request.options.max_files_per_trigger == 0 || request.options.max_bytes_per_trigger == 0U)
    return usage_error(errors::invalid_option_value, "A batch with a limit of 0 could take no file",
                       "Raise maxFilesPerTrigger or maxBytesPerTrigger");
  WIDEN_TRY(check_cleaning(request.options, source.root()));
  return FileFilter::make(request.options);
}

struct Arrivals {
  FileFilter filter;
  std::optional<QueueFeed> feed{};

  /// Calls `take` whenever files may have become pending.
  Status find(LoadContext& load, bool is_start, bool wants_every_file, const std::function<Status()>& take) {
    load.round_micros = now_micros();
    if (!feed) {
      Result<std::vector<StoredFile>> files = wants_every_file ? load.source->list() : load.source->changes();
      WIDEN_TRY(files);
      WIDEN_TRY(discover(load, *std::move(files), filter));
      return take();
    }
    feed->begin_round();
    for (Result<bool> has_more = true; *has_more;) {
      WIDEN_TRY(feed->catch_up(load, filter, std::exchange(is_start, false)));
      WIDEN_TRY(has_more = feed->take_messages(load, filter));
      WIDEN_TRY(take());
    }
    return {};
  }
};

}}}  // namespace widen
