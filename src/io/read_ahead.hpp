// Reads a stream on a thread of its own, so that unpacking and parsing go on side by side.
#pragma once

#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the same bytes and the same error as the source, which it reads up to a megabyte ahead. Each read of the
/// source must end soon, since the result waits for the last one when it is dropped.
ByteStream read_ahead(ByteStream source);

}}}  // namespace widen
