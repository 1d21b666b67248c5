#include "widen/adapters/loader/micro_batch.hpp"  // This header has moved there.
