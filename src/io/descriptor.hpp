// An open POSIX file, with failures as errors.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error io_error(const std::string& action, const std::string& file,
               std::error_code code = {errno, std::generic_category()});

class Descriptor {
 public:
  Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  static Result<Descriptor> open(const std::string& path, int flags = O_RDONLY, mode_t permissions = 0666);

  int number() const { return number_; }

  /// The caller must close it.
  int release() { return std::exchange(number_, -1); }

  /// Without an offset it reads on from where it stands, as a pipe must.
  Result<std::size_t> read(std::span<char> space, std::optional<std::uint64_t> offset = {}) const;

  /// All that is left to read.
  Result<std::string> read_rest() const;

  Status write(std::string_view bytes) const;

  /// NFS may report a failed write only here. A file that was synced has reported all, and needs no such call.
  Status close() { return ::close(std::exchange(number_, -1)) == 0 ? Status() : io_error("write it", name_); }

  Status sync() const;

 private:
  int number_;
  std::string name_;
};

// macOS has other names than POSIX for the times of a file.
#ifdef __APPLE__
inline timespec time_of_content(const struct stat& facts) { return facts.st_mtimespec; }
inline timespec time_of_status(const struct stat& facts) { return facts.st_ctimespec; }
#else
inline timespec time_of_content(const struct stat& facts) { return facts.st_mtim; }
inline timespec time_of_status(const struct stat& facts) { return facts.st_ctim; }
#endif

Result<std::string> read_whole_file(const std::string& path);

}}}  // namespace widen
