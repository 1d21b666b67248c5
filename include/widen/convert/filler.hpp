#include "widen/convert/column_builder.hpp"  // This header has moved there.
