#include "widen/columns/json_lines.hpp"  // This header has moved there.
