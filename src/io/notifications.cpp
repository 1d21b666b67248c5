#include "io/notifications.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// WIDEN_ONLY_POSIX lets the tests run on Linux what other systems get.
#if defined(__linux__) && !defined(WIDEN_ONLY_POSIX)
#define WIDEN_HAS_LINUX_EXTRAS
#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#endif

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <thread>

#include "io/local_storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

#ifdef WIDEN_HAS_LINUX_EXTRAS

Notifications::Notifications() : queue_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC), "inotify") {}

bool Notifications::watch(const std::string& folder) {
  const int watch =
      ::inotify_add_watch(queue_.number(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | IN_MOVE_SELF);
  if (watch >= 0) folders_[watch] = folder;
  return watch >= 0;
}

bool Notifications::drain(const std::function<bool(const std::string& path)>& is_wanted, std::set<std::string>& paths) {
  bool is_complete = true;
  std::array<char, 16384> bytes{};
  for (ssize_t size = 0; (size = ::read(queue_.number(), bytes.data(), bytes.size())) > 0;) {
    for (const char* at = bytes.data(); at < bytes.data() + size;) {
      const auto number = [at](std::size_t offset) {
        std::uint32_t value = 0;
        std::memcpy(&value, at + offset, sizeof value);
        return value;
      };
      const auto folder = folders_.find(static_cast<int>(number(offsetof(inotify_event, wd))));
      const std::uint32_t mask = number(offsetof(inotify_event, mask));
      const std::uint32_t length = number(offsetof(inotify_event, len));
      const std::string name = length == 0 ? "" : at + sizeof(inotify_event);
      at += sizeof(inotify_event) + length;
      if (!name.empty() && folder != folders_.end() && !is_wanted(folder->second + "/" + name)) continue;
      // An event without a name is an overflow, or about a watched folder itself.
      const bool is_of_file = !name.empty() && (mask & IN_ISDIR) == 0 && folder != folders_.end();
      if (is_of_file) paths.insert(folder->second + "/" + name);
      if ((mask & IN_IGNORED) != 0 && folder != folders_.end()) folders_.erase(folder);
      is_complete = is_complete && is_of_file;
    }
  }
  return is_complete;
}

namespace {

/// Gives none where no lease can tell.
std::optional<bool> has_a_writer(const Descriptor& file) {
  // A writer that comes while the lease is held causes a signal, and this one is ignored by default.
  ::fcntl(file.number(), F_SETSIG, SIGURG);
  if (::fcntl(file.number(), F_SETLEASE, F_RDLCK) == 0) return false;
  const bool is_refused = errno == EAGAIN;
  struct statfs system {};
  // These file systems refuse whenever their server has granted nothing.
  const bool is_remote =
      ::fstatfs(file.number(), &system) == 0 &&
      (system.f_type == NFS_SUPER_MAGIC || system.f_type == SMB2_SUPER_MAGIC || system.f_type == CIFS_SUPER_MAGIC);
  return is_refused && !is_remote ? std::optional(true) : std::nullopt;
}

}  // namespace

#else

Notifications::Notifications() : queue_(-1, "") {}
bool Notifications::watch(const std::string& /*folder*/) { return false; }
bool Notifications::drain(const std::function<bool(const std::string& path)>& /*is_wanted*/,
                          std::set<std::string>& /*paths*/) {
  return false;
}

namespace {
std::optional<bool> has_a_writer(const Descriptor& /*file*/) { return std::nullopt; }
}  // namespace

#endif

bool is_being_written(const StoredFile& file) {
  const Result<Descriptor> opened = Descriptor::open(file.path, O_RDONLY | O_NONBLOCK);
  if (!opened) return false;
  if (const std::optional<bool> known = has_a_writer(*opened)) return *known;
  using namespace std::chrono_literals;
  const std::chrono::microseconds age(now_micros() - file.modified_micros);
  if (age > -1s && age < 1s) std::this_thread::sleep_for(1s - age);
  struct stat facts {};
  return ::fstat(opened->number(), &facts) == 0 && !is_same_version(stored_file(file.path, facts), file);
}

}}}  // namespace widen
