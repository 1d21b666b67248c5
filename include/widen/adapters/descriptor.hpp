#include "widen/adapters/io/descriptor.hpp"  // This header has moved there.
