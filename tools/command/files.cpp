#include "files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace widen::tools {

Error failure_to(const std::string& action, const std::string& name) {
  if (errno == ENOENT)
    return {ErrorKind::bad_input, errors::path_not_found, "Cannot " + action + ": " + std::strerror(ENOENT),
            "Check the path", name};
  return {ErrorKind::bad_input, errors::io_error, "Cannot " + action + ": " + std::strerror(errno),
          "Check the path, its permissions and the free space", name};
}

Status write_all(int descriptor, std::string_view bytes, const std::string& name) {
  for (ssize_t written = 0; !bytes.empty(); bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written))) {
    written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return failure_to("write it", name);
  }
  return {};
}

Status close_written(int descriptor, const std::string& name) {
  return ::close(descriptor) == 0 ? Status() : failure_to("write it", name);
}

Result<std::string> read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return failure_to("open it", path);
  std::string text;
  for (std::array<char, 4096> chunk{}; file;)
    text.append(chunk.data(), static_cast<std::size_t>(file.read(chunk.data(), chunk.size()).gcount()));
  if (file.bad()) return failure_to("read it", path);
  return text;
}

}  // namespace widen::tools
