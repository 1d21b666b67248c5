// A part of widen::compiled. Rows, their views, and Arrow's C interfaces.
#include "widen/detail/column_view-inl.hpp"
#include "widen/detail/rows-inl.hpp"
#include "widen/detail/summary-inl.hpp"
