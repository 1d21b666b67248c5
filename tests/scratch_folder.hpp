#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace widen::test {

class ScratchFolder {
 public:
  ScratchFolder() { path_ = ::mkdtemp(path_.data()) == nullptr ? "" : path_; }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

  std::string write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(path_ + "/" + name).parent_path());
    std::ofstream(path_ + "/" + name, std::ios::binary) << text;
    return path_ + "/" + name;
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "widen-test-XXXXXX";
};

}  // namespace widen::test
