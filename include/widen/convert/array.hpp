#include "widen/columns/array.hpp"  // This header has moved there.
