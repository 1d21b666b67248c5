// A lock that ends with its holder, and that no child process inherits.
#pragma once

#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "widen/adapters/io/descriptor.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A `flock` belongs to the open file, which `fork` shares. A child, such as a worker of Python's multiprocessing,
/// would hold it for as long as it lives. So each child closes the files of all locks as it starts.
class FileLock {
 public:
  explicit FileLock(int number) : number_(number) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  ~FileLock() {
    const std::lock_guard guard(open_files().mutex);
    if (!is_held()) return;
    open_files().numbers.erase(number_);
    // A child that has just been forked may not have closed its copy yet. If this fails, the lock ends when it has.
    ::flock(number_, LOCK_UN);
    ::close(number_);
  }

  /// Makes the file if there is none. Null if another holds its lock.
  static Result<std::unique_ptr<FileLock>> take(const std::string& path) {
    static const int failure =
        ::pthread_atfork([] { open_files().mutex.lock(); }, [] { open_files().mutex.unlock(); }, close_all_in_child);
    if (failure != 0) return io_error("lock it", path, {failure, std::generic_category()});
    const std::lock_guard guard(open_files().mutex);
    WIDEN_ASSIGN(Descriptor file, Descriptor::open(path, O_RDWR | O_CREAT));
    if (::flock(file.number(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) return io_error("lock it", path);
      return std::unique_ptr<FileLock>();
    }
    open_files().numbers.insert(file.number());
    return std::make_unique<FileLock>(file.release());
  }

  /// False in a child of the process that took it.
  bool is_held() const { return ::getpid() == process_; }

 private:
  struct OpenFiles {
    std::mutex mutex;
    std::set<int> numbers;
  };

  /// It is never destroyed, since a lock may outlive the static objects.
  static OpenFiles& open_files() {
    static auto* const files = new OpenFiles();
    return *files;
  }

  static void close_all_in_child() {
    for (const int number : open_files().numbers) ::close(number);
    open_files().numbers.clear();
    open_files().mutex.unlock();
  }

  int number_;
  pid_t process_ = ::getpid();
};

}}}  // namespace widen
