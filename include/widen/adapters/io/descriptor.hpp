// An open POSIX file, with failures as errors.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error io_error(const std::string& action, const std::string& file,
                      std::error_code code = {errno, std::generic_category()}) {
  const bool is_missing = code == std::errc::no_such_file_or_directory;
  Error error =
      input_error(is_missing ? errors::path_not_found : errors::io_error, "Cannot " + action + ": " + code.message(),
                  is_missing ? "Check the path" : "Check the path, its permissions and the free space", file);
  constexpr std::array passing{EIO,    ENOSPC,   EDQUOT,     ESTALE,    ETIMEDOUT,    EAGAIN,   EBUSY,
                               ENFILE, ENOTCONN, ECONNRESET, EHOSTDOWN, EHOSTUNREACH, ENETDOWN, ENETUNREACH};
  error.may_pass = std::count(passing.begin(), passing.end(), code.value()) != 0;
  return error;
}

class Descriptor {
 public:
  Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  static Result<Descriptor> open(const std::string& path, int flags = O_RDONLY, mode_t permissions = 0666) {
    const int number = ::open(path.c_str(), flags | O_CLOEXEC, permissions);
    if (number < 0) return io_error("open it", path);
    return Descriptor(number, path);
  }

  int number() const { return number_; }

  /// The caller must close it.
  int release() { return std::exchange(number_, -1); }

  /// Without an offset it reads on from where it stands, as a pipe must.
  Result<std::size_t> read(std::span<char> space, std::optional<std::uint64_t> offset = {}) const {
    while (true) {
      const ssize_t size = offset ? ::pread(number_, space.data(), space.size(), static_cast<off_t>(*offset))
                                  : ::read(number_, space.data(), space.size());
      if (size >= 0) return static_cast<std::size_t>(size);
      if (errno != EINTR) return io_error("read it", name_);
    }
  }

  /// All that is left to read.
  Result<std::string> read_rest() const {
    constexpr std::size_t least_chunk = 4096;
    for (std::string bytes;;) {
      const std::size_t had = bytes.size();
      bytes.resize(had + std::max(least_chunk, std::min<std::size_t>(had, std::size_t{1} << 20U)));
      WIDEN_ASSIGN(const std::size_t size, read(std::span(bytes).subspan(had)));
      bytes.resize(had + size);
      if (size == 0) return bytes;
    }
  }

  Status write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t size = ::write(number_, bytes.data(), bytes.size());
      if (size < 0 && errno != EINTR) return io_error("write it", name_);
      bytes.remove_prefix(size < 0 ? 0 : static_cast<std::size_t>(size));
    }
    return {};
  }

  /// NFS may report a failed write only here. A file that was synced has reported all, and needs no such call.
  Status close() { return ::close(std::exchange(number_, -1)) == 0 ? Status() : io_error("write it", name_); }

  Status sync() const { return ::fsync(number_) == 0 ? Status() : io_error("write it to disk", name_); }

 private:
  int number_;
  std::string name_;
};

inline Result<std::string> read_whole_file(const std::string& path) {
  WIDEN_ASSIGN(const Descriptor file, Descriptor::open(path));
  return file.read_rest();
}

}}}  // namespace widen
