#include "widen/rules/alter.hpp"  // This header has moved there.
