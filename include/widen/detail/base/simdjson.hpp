// The one place that includes simdjson. widen uses only what versions 3.0 and 4 share, and no exceptions.
#pragma once

#include <simdjson.h>

#include "widen/detail/base/bytes.hpp"

static_assert(simdjson::SIMDJSON_PADDING <= widen::detail::padding, "records are handed to simdjson in place");
