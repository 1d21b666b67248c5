#include "widen/adapters/io/libraries.hpp"  // This header has moved there.
