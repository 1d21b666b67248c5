#include "widen/adapters/delta/log_checkpoint.hpp"  // This header has moved there.
