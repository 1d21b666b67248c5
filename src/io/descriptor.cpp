#include "io/descriptor.hpp"

#include <algorithm>
#include <array>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error io_error(const std::string& action, const std::string& file, std::error_code code) {
  const bool is_missing = code == std::errc::no_such_file_or_directory;
  Error error =
      input_error(is_missing ? errors::path_not_found : errors::io_error, "Cannot " + action + ": " + code.message(),
                  is_missing ? "Check the path" : "Check the path, its permissions and the free space", file);
  constexpr std::array passing{EIO,    ENOSPC,   EDQUOT,     ESTALE,    ETIMEDOUT,    EAGAIN,   EBUSY,
                               ENFILE, ENOTCONN, ECONNRESET, EHOSTDOWN, EHOSTUNREACH, ENETDOWN, ENETUNREACH};
  error.may_pass = std::count(passing.begin(), passing.end(), code.value()) != 0;
  return error;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Result<Descriptor> Descriptor::open(const std::string& path, int flags, mode_t permissions) {
  const int number = ::open(path.c_str(), flags | O_CLOEXEC, permissions);
  if (number < 0) return io_error("open it", path);
  return Descriptor(number, path);
}

Result<std::size_t> Descriptor::read(std::span<char> space, std::optional<std::uint64_t> offset) const {
  while (true) {
    const ssize_t size = offset ? ::pread(number_, space.data(), space.size(), static_cast<off_t>(*offset))
                                : ::read(number_, space.data(), space.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) return io_error("read it", name_);
  }
}

Result<std::string> Descriptor::read_rest() const {
  constexpr std::size_t least_chunk = 4096;
  for (std::string bytes;;) {
    const std::size_t had = bytes.size();
    bytes.resize(had + std::max(least_chunk, std::min<std::size_t>(had, std::size_t{1} << 20U)));
    WIDEN_ASSIGN(const std::size_t size, read(std::span(bytes).subspan(had)));
    bytes.resize(had + size);
    if (size == 0) return bytes;
  }
}

Status Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t size = ::write(number_, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return io_error("write it", name_);
    bytes.remove_prefix(size < 0 ? 0 : static_cast<std::size_t>(size));
  }
  return {};
}

Status Descriptor::sync() const {
#ifdef F_FULLFSYNC
  // On macOS only this empties the drive's own cache. Some file systems refuse it.
  if (::fcntl(number_, F_FULLFSYNC) == 0) return {};
  if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return io_error("write it to disk", name_);
#endif
  return ::fsync(number_) == 0 ? Status() : io_error("write it to disk", name_);
}

Result<std::string> read_whole_file(const std::string& path) {
  WIDEN_ASSIGN(const Descriptor file, Descriptor::open(path));
  return file.read_rest();
}

}}}  // namespace widen
