#include "widen/columns/not_null.hpp"  // This header has moved there.
