// The command's own files: standard output, the report and a script. Each failure is an error that names the file.
#pragma once

#include <string>
#include <string_view>

#include "widen/result.hpp"

namespace widen::tools {

using namespace detail;

/// Makes the error for the failure that `errno` has.
Error failure_to(const std::string& action, const std::string& name);

Status write_all(int descriptor, std::string_view bytes, const std::string& name);

/// A file system may report only now that it could not keep the bytes.
Status close_written(int descriptor, const std::string& name);

Result<std::string> read_text(const std::string& path);

/// A file that appears whole or not at all. What is no regular file, such as a pipe or a link, is written in place.
class WholeFile {
 public:
  WholeFile() = default;
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  Status open(const std::string& path);
  Status write(std::string_view bytes) const { return write_all(descriptor_, bytes, path_); }
  /// The old file stays unless it `is_complete`.
  Status finish(bool is_complete = true);
  bool is_open() const { return descriptor_ >= 0; }

 private:
  std::string path_;
  std::string draft_;
  int descriptor_ = -1;
};

}  // namespace widen::tools
