#include "widen/columns/record_batch.hpp"  // This header has moved there.
