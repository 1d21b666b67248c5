// Preloaded into the command by its tests. It counts the calls that change the disk, and spoils the one that
// WIDEN_FAULT names: `kill:N` ends the process before it, `once:N` fails it, and `full:N` fails it and all after it.
// `lost:N` carries it out and fails it all the same, as NFS does when it sends a request twice. `trace:0` names each on
// standard error.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

std::atomic<long> calls = 0;

template <class Outcome, class... Arguments>
Outcome pass_on(const char* name, const char* path, Arguments... arguments) {
  const char* const setting = std::getenv("WIDEN_FAULT");
  const std::string_view fault = setting == nullptr ? ":0" : setting;
  const long chosen = std::atol(fault.data() + fault.find(':') + 1);
  const auto real = reinterpret_cast<Outcome (*)(Arguments...)>(::dlsym(RTLD_NEXT, name));
  if (path != nullptr) {
    const long call = ++calls;
    if (fault.starts_with("trace")) std::fprintf(stderr, "call %s %s\n", name, path);
    if (call == chosen && fault.starts_with("kill")) std::raise(SIGKILL);
    if (call == chosen && fault.starts_with("lost")) {
      real(arguments...);
      errno = std::string_view(name) == "link" ? EEXIST : EIO;
      return -1;
    }
    if (call == chosen || (call > chosen && fault.starts_with("full"))) {
      errno = call == chosen && fault.starts_with("once") ? EIO : ENOSPC;
      return -1;
    }
  }
  return real(arguments...);
}

/// Null for the standard streams, which never fail.
const char* path_of(int file) {
  thread_local char path[4096];  // NOLINT(modernize-avoid-c-arrays)
  char link[32];                 // NOLINT(modernize-avoid-c-arrays)
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  const ssize_t size = ::readlink(link, path, sizeof path - 1);
  path[size < 0 ? 0 : size] = '\0';
  return file <= STDERR_FILENO ? nullptr : path;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {
ssize_t write(int file, const void* bytes, size_t size) {
  return pass_on<ssize_t>("write", path_of(file), file, bytes, size);
}
ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) {
  return pass_on<ssize_t>("pwrite64", path_of(file), file, bytes, size, at);
}
int fsync(int file) { return pass_on<int>("fsync", path_of(file), file); }
int fdatasync(int file) { return pass_on<int>("fdatasync", path_of(file), file); }
int ftruncate64(int file, off64_t size) noexcept { return pass_on<int>("ftruncate64", path_of(file), file, size); }
int link(const char* from, const char* to) noexcept { return pass_on<int>("link", to, from, to); }
int rename(const char* from, const char* to) noexcept { return pass_on<int>("rename", to, from, to); }
int unlink(const char* path) noexcept { return pass_on<int>("unlink", path, path); }
int close(int file) {
  const bool is_output =
      file == STDOUT_FILENO ||
      (file > STDERR_FILENO && std::string_view(path_of(file)).find("/.widen-") != std::string_view::npos);
  return pass_on<int>("close", is_output ? "output" : nullptr, file);
}
int mkdir(const char* path, mode_t mode) noexcept { return pass_on<int>("mkdir", path, path, mode); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
