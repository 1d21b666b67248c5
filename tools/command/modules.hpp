// Arrow C++ and the libraries behind it take some 50 ms to load. So the command keeps the large libraries in
// modules, which it opens at their first use.
#pragma once

#include "widen/adapters/io/libraries.hpp"

namespace widen::tools {

/// Each module has one.
extern "C" __attribute__((visibility("default"))) void widen_add_library(Libraries* libraries);

const Libraries& libraries_in_modules();

bool has_opened_arrow();

}  // namespace widen::tools
