#include "widen/values/long_number.hpp"  // This header has moved there.
