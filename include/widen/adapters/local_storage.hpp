#include "widen/adapters/io/local_storage.hpp"  // This header has moved there.
