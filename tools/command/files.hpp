// The command's own files: standard output, the report and a script. Each failure is an error that names the file.
#pragma once

#include <string>
#include <string_view>

#include "widen/base/result.hpp"

namespace widen::tools {

/// For the failure that `errno` has.
Error failure_to(const std::string& action, const std::string& name);

Status write_all(int descriptor, std::string_view bytes, const std::string& name);

/// A file system may report only now that it could not keep the bytes.
Status close_written(int descriptor, const std::string& name);

Result<std::string> read_text(const std::string& path);

}  // namespace widen::tools
