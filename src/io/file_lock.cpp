#include "io/file_lock.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>

#include <cerrno>
#include <system_error>

#include "io/descriptor.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

FileLock::~FileLock() {
  const std::lock_guard guard(open_files().mutex);
  if (!is_held()) return;
  open_files().numbers.erase(number_);
  // A child that has just been forked may not have closed its copy yet. If this fails, the lock ends when it has.
  ::flock(number_, LOCK_UN);
  ::close(number_);
}

Result<std::unique_ptr<FileLock>> FileLock::take(const std::string& path) {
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

FileLock::OpenFiles& FileLock::open_files() {
  static auto* const files = new OpenFiles();
  return *files;
}

void FileLock::close_all_in_child() {
  for (const int number : open_files().numbers) ::close(number);
  open_files().numbers.clear();
  open_files().mutex.unlock();
}

}}}  // namespace widen
