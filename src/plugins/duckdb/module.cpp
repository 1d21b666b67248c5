#include "plugins/modules.hpp"
#include "widen/adapters/duckdb.hpp"

void widen::tools::widen_add_library(Libraries* libraries) { add_duckdb(*libraries); }
