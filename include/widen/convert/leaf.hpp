#include "widen/convert/scalar_builder.hpp"  // This header has moved there.
