#include "widen/infer/column_profiler.hpp"  // This header has moved there.
