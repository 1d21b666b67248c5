#include "widen/columns/cast.hpp"  // This header has moved there.
