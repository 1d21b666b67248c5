#include "widen/rules/write_plans.hpp"  // This header has moved there.
