// Arrow C++ and the libraries behind it take some 50 ms to load. So the command and the Python package keep the large
// libraries in modules, which they open at their first use.
#pragma once

#include <filesystem>

#include "widen/adapters/libraries.hpp"

namespace widen::tools {

using namespace detail;

/// Each module has one.
extern "C" __attribute__((visibility("default"))) void widen_add_library(Libraries* libraries);

/// The modules with Arrow have this too.
extern "C" __attribute__((visibility("default"))) void widen_finish_library(Status* outcome);

/// Each program defines it. The modules lie beside this file, or in ../lib/widen.
std::filesystem::path program_file();

/// Gives that file for a program that is an executable.
inline std::filesystem::path executable_file() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

const Libraries& libraries_in_modules();

/// Shuts the modules down, for a program that ends in the usual way. The AWS library must be shut down before the
/// static objects are.
void finish_modules();

bool has_opened_arrow();

}  // namespace widen::tools
