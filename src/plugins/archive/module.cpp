#include "plugins/modules.hpp"
#include "widen/adapters/archive.hpp"

void widen::tools::widen_add_library(Libraries* libraries) { add_archive(*libraries); }
