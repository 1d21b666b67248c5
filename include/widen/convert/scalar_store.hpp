#include "widen/columns/scalar_store.hpp"  // This header has moved there.
