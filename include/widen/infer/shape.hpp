#include "widen/values/shape.hpp"  // This header has moved there.
