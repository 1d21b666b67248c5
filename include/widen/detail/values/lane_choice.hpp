// Which lane takes a strip of cells. The profiler and the converter both ask here, so that they cannot disagree.
#pragma once

#include <cstdint>

#include "widen/detail/values/pattern_lane.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class Lane : std::uint8_t { none, numbers, booleans, iso_date_times, date_patterns };

/// Gives the lane for a column whose values are of these kinds. With none, each cell takes the general path.
WIDEN_INLINE Lane lane_for(Kinds kinds, const Classifier& classifier) {
  if ((kinds & number_kinds) != 0) return Lane::numbers;
  if ((kinds & temporal_kinds) != 0 && classifier.reads_only_iso()) return Lane::iso_date_times;
  if ((kinds & temporal_kinds) != 0 && !classifier.plain_patterns().empty()) return Lane::date_patterns;
  return (kinds & bits_of(Kind::boolean)) != 0 ? Lane::booleans : Lane::none;
}

/// Gives the kinds of value that a lane may store in a column of this type. No kernel rounds to a FLOAT.
constexpr Kinds kinds_stored_in(Scalar type) {
  if (is_number(type)) return type == float32 ? 0 : number_kinds;
  if (type == boolean) return bits_of(Kind::boolean);
  if (type == date) return bits_of(Kind::date);
  if (type == timestamp) return bits_of(Kind::zoned_time);
  return type == timestamp_ntz ? bits_of(Kind::date, Kind::local_time) : 0;
}

}}}  // namespace widen
