#include "widen/adapters/io/storage.hpp"  // This header has moved there.
