#include "widen/values/number.hpp"  // This header has moved there.
