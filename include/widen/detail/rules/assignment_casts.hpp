// Which casts a write may try.
#pragma once

#include "widen/scalar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether a write may try the cast. It still fails on a value that would overflow or lose digits.
constexpr bool can_cast(Scalar from, Scalar to) {
  if (from == to || from == void_type) return true;
  if (is_nested(from.id) || is_nested(to.id) || to == void_type) return false;
  return from == string || to == string || (is_number(from) && is_number(to)) || (is_temporal(from) && is_temporal(to));
}

}}}  // namespace widen
