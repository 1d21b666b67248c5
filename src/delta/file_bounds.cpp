#include "delta/file_bounds.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/values/floating.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool may_hold(const DataFile& file, const Field& column, const Bounds& bounds) {
  simdjson::dom::parser parser;
  simdjson::dom::element stats;
  if (parser.parse(file.stats).get(stats) != simdjson::SUCCESS) return true;
  const auto own = [&](auto& least, auto& most) {
    return stats["minValues"][column.name].get(least) == simdjson::SUCCESS &&
           stats["maxValues"][column.name].get(most) == simdjson::SUCCESS;
  };
  const Scalar type = column.type.scalar;
  if (std::string_view least, most; own(least, most)) {
    // A writer may have cut the greatest text.
    if (bounds.texts) return bounds.texts->second >= least && bounds.texts->first.compare(0, most.size(), most) <= 0;
    const DateTime first = read_iso(least);
    const DateTime last = read_iso(most);
    if (!bounds.units || !is_temporal(type) || first.kind == Kind::text || last.kind == Kind::text) return true;
    // A time may be rounded, and of a zone that is not named.
    const Int128 unit = type == date ? micros_per_day : 1;
    const Int128 slack = type == date ? 0 : micros_per_day;
    return bounds.units->second * unit + slack >= first.utc_micros() &&
           bounds.units->first * unit - slack <= last.utc_micros();
  }
  double least = 0;
  double most = 0;
  if (!bounds.units || !is_number(type) || !own(least, most)) return true;
  // Rounding to the nearest double keeps the order of two numbers, or makes them equal.
  const auto nearest_double = [&](Int128 units) {
    std::string text;
    append_decimal(text, units, type.scale);
    double number = 0;
    fast_float::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  };
  return nearest_double(bounds.units->second) >= least && nearest_double(bounds.units->first) <= most;
}

}}}  // namespace widen
