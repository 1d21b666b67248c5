#include "widen/columns/summary.hpp"  // This header has moved there.
