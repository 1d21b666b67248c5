#include "widen/adapters/duckdb.hpp"  // This header has moved there.
