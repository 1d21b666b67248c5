// A part of widen::compiled. Rows, their views, their statistics, and Arrow's C interfaces.
#include "widen/detail/column_view-inl.hpp"
#include "widen/detail/rows-inl.hpp"
#include "widen/detail/statistics-inl.hpp"
#include "widen/detail/summary-inl.hpp"
