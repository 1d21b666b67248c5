#include "widen/adapters/read/request.hpp"  // This header has moved there.
