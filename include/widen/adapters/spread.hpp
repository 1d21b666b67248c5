#include "widen/adapters/read/distributed.hpp"  // This header has moved there.
