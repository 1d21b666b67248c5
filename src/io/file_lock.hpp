// A lock that ends with its holder, and that no child process inherits.
#pragma once

#include <unistd.h>

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A `flock` belongs to the open file, which `fork` shares. A child, such as a worker of Python's multiprocessing,
/// would hold it for as long as it lives. So each child closes the files of all locks as it starts.
class FileLock {
 public:
  explicit FileLock(int number) : number_(number) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  ~FileLock();

  /// Makes the file if there is none. It gives null if another holds its lock.
  static Result<std::unique_ptr<FileLock>> take(const std::string& path);

  /// Gives false in a child of the process that took it.
  bool is_held() const { return ::getpid() == process_; }

 private:
  struct OpenFiles {
    std::mutex mutex;
    std::set<int> numbers;
  };

  /// It is never destroyed, since a lock may outlive the static objects.
  static OpenFiles& open_files();

  static void close_all_in_child();

  int number_;
  pid_t process_ = ::getpid();
};

}}}  // namespace widen
