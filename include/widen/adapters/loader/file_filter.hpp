#include "widen/adapters/io/file_filter.hpp"  // This header has moved there.
