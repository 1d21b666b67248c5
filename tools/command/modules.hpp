// Arrow C++ and the libraries behind it take some 50 ms to load, so the command keeps Arrow and Avro in modules that it
// opens at their first use.
#pragma once

#include "widen/adapters/io/libraries.hpp"

namespace widen::tools {

/// Each module has one.
extern "C" __attribute__((visibility("default"))) void widen_add_library(Libraries* libraries);

Libraries libraries_in_modules();

}  // namespace widen::tools
