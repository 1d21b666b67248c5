// The ways in which a file may be packed.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Fills some of the space and says how much; 0 only at the end.
using ByteStream = std::function<Result<std::size_t>(std::span<char>)>;

inline constexpr std::array<std::string_view, 6> compression_names{"none", "gzip", "zstd", "bzip2", "xz", "zip"};
inline constexpr std::array<std::string_view, 6> compression_extensions{"", ".gz", ".zst", ".bz2", ".xz", ".zip"};

}}}  // namespace widen
