// What Linux tells of local files: which have arrived, and whether one is still being written. Other systems tell
// neither, so there a folder is listed each time, and a file must stay as it is for a moment.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "io/descriptor.hpp"
#include "widen/adapters/file_source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Notifications {
 public:
  Notifications();

  /// Gives false if the system has no watches, or no room for another.
  bool watch(const std::string& folder);

  /// Adds the files that have arrived. It gives false if only a listing can tell them all.
  bool drain(const std::function<bool(const std::string& path)>& is_wanted, std::set<std::string>& paths);

 private:
  Descriptor queue_;
  std::map<int, std::string> folders_;
};

/// A read lease is refused while any process has the file open to write. Where there are no leases, as on NFS or for
/// another user's file, a file must stay as it is for a second.
bool is_being_written(const StoredFile& file);

}}}  // namespace widen
