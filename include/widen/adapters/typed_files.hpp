#include "widen/adapters/read/typed_files.hpp"  // This header has moved there.
