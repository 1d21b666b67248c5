#include "widen/rules/append.hpp"  // This header has moved there.
