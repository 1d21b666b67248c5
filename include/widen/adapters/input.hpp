#include "widen/adapters/io/text_input.hpp"  // This header has moved there.
