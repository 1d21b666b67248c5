// A part of widen::compiled. The profiler.
#include "widen/detail/profile-inl.hpp"
