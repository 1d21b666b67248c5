#include "widen/adapters/io/file_source.hpp"  // This header has moved there.
