#include "plugins/modules.hpp"
#include "widen/adapters/avro.hpp"

void widen::tools::widen_add_library(Libraries* libraries) { add_avro(*libraries); }
