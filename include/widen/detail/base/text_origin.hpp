// Who has spelled the texts of a column that was retyped.
#pragma once

#include <cstdint>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells where the texts of a column come from that `retype` has once made a STRING of.
enum class TextOrigin : std::uint8_t {
  printed,  ///< widen printed the column's values, in its own spelling. Only the other texts are the input's.
  input,    ///< They came later, as the files spell them.
  unknown,  ///< A text that has another meaning in each case is an error.
};

}}}  // namespace widen
