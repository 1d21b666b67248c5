#include "widen/rules/evolve_typed.hpp"  // This header has moved there.
