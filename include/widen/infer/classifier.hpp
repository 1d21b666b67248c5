#include "widen/values/classifier.hpp"  // This header has moved there.
