#include "widen/simd/instruction_sets.hpp"  // This header has moved there.
