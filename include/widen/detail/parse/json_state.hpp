// Where a JSON file stands between two records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "widen/detail/base/config.hpp"
#include "widen/detail/parse/outer_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct JsonState {
  enum class Place : std::uint8_t { top, before_item, after_item };
  enum class Rows : std::uint8_t { unknown, objects, arrays };

  Place place = Place::top;
  Rows rows = Rows::unknown;
  bool started = false;      ///< The first value has settled the layout.
  bool spans_lines = false;  ///< Otherwise a line end also ends a record.
  bool in_first_array = false;
  bool is_unread = false;  ///< A survey has seen enough of the file.

  // The objects around the array of `rowPath`.
  std::size_t level = 0;  ///< This tells how many are open.
  bool after_member = false;
  bool has_rows = false;   ///< The outermost has had that array.
  bool has_ended = false;  ///< An earlier one has.
  OuterValues outer{};     ///< These are the other members of the outermost.
  bool has_data = false;   ///< One of those is about more than paging and status.

  // For rows that are arrays.
  std::vector<std::string> names{};

  std::uint64_t header_line = 0;

  friend bool operator==(const JsonState&, const JsonState&) = default;
};

}}}  // namespace widen
