#include "widen/adapters/read/schema_step.hpp"  // This header has moved there.
