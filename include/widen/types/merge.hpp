#include "widen/rules/reconcile.hpp"  // This header has moved there.
