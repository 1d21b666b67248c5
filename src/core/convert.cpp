// A part of widen::compiled. The converter and the cast.
#include "widen/detail/convert-inl.hpp"
#include "widen/detail/convert/one_pass-inl.hpp"
