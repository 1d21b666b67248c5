// How the parts of a summary are made and joined.
#pragma once

#include <string>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A type for the values of both, with STRING at the top.
inline Type holder_of_both(const Type& a, const Type& b) {
  if (a == void_type || b == void_type || a == b) return a == void_type ? b : a;
  return a.is_nested() || b.is_nested() ? string : join(a.scalar, b.scalar).value_or(string);
}

inline std::string notice_about(const std::string& file, const std::string& notice) {
  return (file.empty() ? "the input" : printable(file)) + ": " + notice;
}

}}}  // namespace widen
