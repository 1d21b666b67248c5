#include "widen/adapters/read/parallel_scan.hpp"  // This header has moved there.
