#include "widen/values/date_time.hpp"  // This header has moved there.
