// Owns a structure of Arrow's C interfaces.
#pragma once

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A structure of Arrow's C interfaces that is released at the end of its scope, unless it was before.
template <class Struct>
struct Released {
  Released() = default;
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    if (value.release != nullptr) value.release(&value);
  }

  Struct value{};
};

}}}  // namespace widen
