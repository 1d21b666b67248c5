#include "widen/values/lanes.hpp"  // This header has moved there.
