#include "widen/adapters/io/selection.hpp"  // This header has moved there.
