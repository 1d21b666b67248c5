#include "widen/adapters/read/whole_files.hpp"  // This header has moved there.
