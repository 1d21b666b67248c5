// Spark's CAST in ANSI mode, for one value.
#pragma once

#include <cstdint>
#include <string>

#include "translator/value.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

enum class CastMode : std::uint8_t {
  failing,
  trying,   ///< What does not fit is null, also inside an array or a struct.
  lossless  ///< A value that would lose a digit fails too.
};

/// The types must be castable.
Outcome cast_value(const Value& value, const Type& from, const Type& to, CastMode mode);

/// Spells a value as a cast to STRING does. A BINARY gives its bytes, even if they are no UTF-8.
std::string text_of(const Value& value, const Type& type);

/// Fails for bytes that are no UTF-8, which Spark lets a STRING hold and Arrow does not.
Outcome checked_text(std::string bytes);

/// Fails for a key that is null, or is there twice.
Outcome checked_map(Values entries);

}}}}  // namespace widen
