#include "widen/adapters/read/file_scan.hpp"  // This header has moved there.
