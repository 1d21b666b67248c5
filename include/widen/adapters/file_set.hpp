#include "widen/adapters/read/inference.hpp"  // This header has moved there.
