#include "widen/adapters/read/schema_store.hpp"  // This header has moved there.
