#include "widen/adapters/io/folder_source.hpp"  // This header has moved there.
