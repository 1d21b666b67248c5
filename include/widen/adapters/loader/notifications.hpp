#include "widen/adapters/io/notifications.hpp"  // This header has moved there.
