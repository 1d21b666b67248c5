#include "widen/adapters/delta/load_records.hpp"  // This header has moved there.
