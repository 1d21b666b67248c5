#include "widen/columns/arrow_abi.hpp"  // This header has moved there.
