// Gives a whole column another number type, or dates the type of times, where that changes no value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "widen/detail/base/powers.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/values/date_time.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Writes `convert(units)` for each slot. Gives false if a slot has fewer units than `least`, or more than `most`.
template <class From, class Convert>
bool convert_slots(const Array& in, Int128 least, Int128 most, Array& out, Convert convert) {
  using To = decltype(convert(From()));
  char* const slots = out.values.extend(in.size() * sizeof(To));
  const char* const values = in.values.data();
  From lowest = 0;
  From highest = 0;
  for (std::size_t row = 0, rows = in.size(); row < rows; ++row) {
    const auto units = load<From>(values + row * sizeof(From));
    lowest = std::min(lowest, units);
    highest = std::max(highest, units);
    store(slots + row * sizeof(To), convert(units));
  }
  return lowest >= least && highest <= most;
}

template <class From>
bool cast_slots(Scalar from, const Array& in, Scalar to, Array& out) {
  if (to == float64) {
    // Fifteen digits and a power of ten are both exact doubles, so their quotient is correctly rounded.
    const auto most = static_cast<Int128>(power_of_ten(double_digits) - 1);
    return from.scale < exact_powers.size() &&
           convert_slots<From>(in, -most, most, out,
                               [power = exact_powers[from.scale % exact_powers.size()]](From units) {
                                 return static_cast<double>(static_cast<std::int64_t>(units)) / power;
                               });
  }
  if (to.id == TypeId::decimal) {
    const auto most = static_cast<Int128>(power_of_ten(integer_digits(to) + from.scale) - 1);
    return convert_slots<From>(in, -most, most, out, [factor = power_of_ten(to.scale - from.scale)](From units) {
      return static_cast<UInt128>(units) * factor;
    });
  }
  const std::uint64_t factor = from == date ? micros_per_day : 1;
  const Int128 most = ((Int128{1} << (8 * value_width(to.id) - 1)) - 1) / factor;
  const auto as = [&]<class To>(To) {
    return convert_slots<From>(in, -most - (from == date ? 0 : 1), most, out, [factor](From units) {
      return static_cast<To>(static_cast<std::uint64_t>(units) * factor);
    });
  };
  if (to == int8) return as(std::int8_t());
  if (to == int16) return as(std::int16_t());
  if (to == int32) return as(std::int32_t());
  return as(std::int64_t());
}

/// Gives none for another pair of types, and if any slot would not keep its value. A null's slot counts too, and is 0
/// in a column that was converted from text.
inline std::optional<Array> cast_exactly(Scalar from, const Array& in, Scalar to) {
  const bool keeps_digits =
      is_integer(to) ? is_integer(from) : to == float64 || (to.id == TypeId::decimal && to.scale >= from.scale);
  if (!(is_exact_number(from) && keeps_digits) && !(from == date && to == timestamp_ntz)) return std::nullopt;
  Array out(to);
  const std::size_t width = value_width(from.id);
  if (!(width == 1   ? cast_slots<std::int8_t>(from, in, to, out)
        : width == 2 ? cast_slots<std::int16_t>(from, in, to, out)
        : width == 4 ? cast_slots<std::int32_t>(from, in, to, out)
        : width == 8 ? cast_slots<std::int64_t>(from, in, to, out)
                     : cast_slots<Int128>(from, in, to, out)))
    return std::nullopt;
  out.validity.append(in.validity, 0, in.size());
  return out;
}

}}}  // namespace widen
