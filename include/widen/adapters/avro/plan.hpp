#include "widen/adapters/avro/types.hpp"  // This header has moved there.
