#include "widen/adapters/read/passes.hpp"  // This header has moved there.
