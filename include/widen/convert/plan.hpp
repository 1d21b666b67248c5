#include "widen/convert/field_target.hpp"  // This header has moved there.
