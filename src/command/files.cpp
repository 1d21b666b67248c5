#include "files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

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

WholeFile::~WholeFile() {
  // It was never finished, so nothing that these could report is of use.
  if (is_open()) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

Status WholeFile::open(const std::string& path) {
  path_ = path;
  struct stat facts {};
  const bool exists = ::lstat(path.c_str(), &facts) == 0;
  const std::size_t name = path.rfind('/') + 1;
  if (!exists || S_ISREG(facts.st_mode)) {
    draft_ = path.substr(0, name) + ".widen-" + std::to_string(std::random_device()());
    descriptor_ =
        ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? facts.st_mode & 0777U : 0666);
    if (!is_open()) draft_.clear();
  }
  // The file may be writable in a folder that is not.
  if (!is_open()) descriptor_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return is_open() ? Status() : failure_to("open it", path);
}

Status WholeFile::finish(bool is_complete) {
  WIDEN_TRY(close_written(std::exchange(descriptor_, -1), path_));
  if (!draft_.empty() && (is_complete ? ::rename(draft_.c_str(), path_.c_str()) : ::unlink(draft_.c_str())) != 0)
    return failure_to("write it", path_);
  draft_.clear();
  return {};
}

}  // namespace widen::tools
