#include "widen/values/floating.hpp"  // This header has moved there.
