#include "widen/values/spellings.hpp"  // This header has moved there.
