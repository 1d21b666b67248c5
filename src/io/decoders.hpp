// ISA-L and zstd behind one signature.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds what a decoder did with some input and some room for output.
struct Decoded {
  std::size_t used = 0;
  std::size_t made = 0;
  bool is_whole = true;  ///< The input could end here.
};

/// It is given no input at all, `from.data()` being null, once the input has ended. It then gives what it has held
/// back.
using Decoder = std::function<Result<Decoded>(std::span<char> from, std::span<char> to)>;

Error cannot_unpack(const char* problem);

Decoder gzip_decoder();
Decoder deflate_decoder();
Decoder zstd_decoder();

}}}  // namespace widen
