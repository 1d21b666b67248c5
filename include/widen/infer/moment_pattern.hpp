#include "widen/values/date_time_pattern.hpp"  // This header has moved there.
