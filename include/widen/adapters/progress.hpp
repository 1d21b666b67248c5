#include "widen/adapters/io/progress.hpp"  // This header has moved there.
