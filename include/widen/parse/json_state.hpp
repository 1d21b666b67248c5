// Where a JSON file stands between two records.
#pragma once

#include <cstdint>

#include "widen/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct JsonState {
  enum class Place : std::uint8_t { top, before_item, after_item };

  Place place = Place::top;
  bool started = false;      ///< The first value has settled the layout.
  bool spans_lines = false;  ///< Otherwise a line end also ends a record.
  bool in_first_array = false;

  friend bool operator==(const JsonState&, const JsonState&) = default;
};

}}}  // namespace widen
