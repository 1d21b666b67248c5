#include "widen/convert/cell_selection.hpp"  // This header has moved there.
