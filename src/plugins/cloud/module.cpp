#include "plugins/modules.hpp"
#include "widen/adapters/cloud.hpp"

void widen::tools::widen_add_library(Libraries* libraries) { add_cloud(*libraries); }
void widen::tools::widen_finish_library(Status* outcome) { *outcome = finish_cloud(); }
