// A part of widen::compiled. The converter and the cast.
#include "widen/detail/convert-inl.hpp"
