#include "widen/adapters/delta/table_sink.hpp"  // This header has moved there.
