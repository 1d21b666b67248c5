// The columns that a table fills by itself: generated ones, identities and those with a default. Delta keeps their
// definitions in the metadata of the fields.
#pragma once

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* generation_key = "delta.generationExpression";
inline constexpr const char* default_key = "CURRENT_DEFAULT";
inline constexpr const char* identity_start_key = "delta.identity.start";
inline constexpr const char* identity_step_key = "delta.identity.step";
inline constexpr const char* identity_last_key = "delta.identity.highWaterMark";
inline constexpr const char* identity_takes_values_key = "delta.identity.allowExplicitInsert";

inline bool is_generated(const Field& column) { return column.metadata.contains(generation_key); }
inline bool is_identity(const Field& column) { return column.metadata.contains(identity_start_key); }
inline bool has_default(const Field& column) { return column.metadata.contains(default_key); }

/// A write may leave such a column out.
inline bool is_filled_by_table(const Field& column) {
  return is_generated(column) || is_identity(column) || has_default(column);
}

}}}  // namespace widen
