#include "plugins/modules.hpp"
#include "widen/adapters/arrow.hpp"

void widen::tools::widen_add_library(Libraries* libraries) { add_arrow(*libraries); }
void widen::tools::widen_finish_library(Status* outcome) { *outcome = finish_arrow(); }
