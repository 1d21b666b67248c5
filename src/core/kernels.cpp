// A part of widen::compiled. The kernels, for each instruction set.
#include "widen/detail/simd/instruction_sets-inl.hpp"
