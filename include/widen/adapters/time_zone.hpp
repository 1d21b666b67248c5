#include "widen/adapters/io/time_zone.hpp"  // This header has moved there.
