// From the scalar facts of one path to a type: at first inference, and when a column has to widen.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "widen/detail/infer/column_profiler.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Shapes = std::vector<Shape>;

inline Shapes shapes_of(std::span<const Fact> facts, Kinds kinds) {
  Shapes shapes;
  for (const Fact& fact : facts) {
    if (fact.shape.is(kinds)) shapes.push_back(fact.shape);
  }
  return shapes;
}

/// The largest of each measure over some numbers.
struct NumberExtent {
  explicit NumberExtent(const Shapes& shapes) {
    for (const Shape& shape : shapes) {
      const bool has_integer_type = shape.kind == Kind::integer && shape.range != Range::beyond;
      if (has_integer_type) integer_type = *join(integer_type, own_type(shape));
      only_integer_types = only_integer_types && has_integer_type;
      kinds |= bits_of(shape.kind);
      digits = std::max<int>(digits, shape.digits);
      joined_digits = std::max<int>(joined_digits, has_integer_type ? integer_digits(integer_type) : shape.digits);
      scale = std::max<int>(scale, shape.scale);
      needed_scale = std::max<int>(needed_scale, shape.needed_scale);
      has_exponent = has_exponent || shape.has_exponent;
      double_holds = double_holds && shape.double_holds;
    }
  }

  Kinds kinds = 0;
  Scalar integer_type = void_type;
  bool only_integer_types = true;
  int digits = 0;
  int joined_digits = 0;  ///< Here an INT counts as 10 digits, and a BIGINT as 20.
  int scale = 0;
  int needed_scale = 0;
  bool has_exponent = false;
  bool double_holds = true;
};

inline Scalar first_number_type(const Shapes& shapes, bool prefers_decimal) {
  const NumberExtent extent(shapes);
  if (extent.only_integer_types) return extent.integer_type;
  std::optional<Scalar> exact = decimal_with(extent.joined_digits, extent.scale);
  // If the join needs over 38 digits, take only the integer digits that were seen, and give up decimals that are always
  // 0.
  const int spare = max_decimal_precision - extent.digits;
  if (!exact) exact = decimal_with(extent.digits, std::max(std::min(extent.scale, spare), extent.needed_scale));
  if (extent.kinds == bits_of(Kind::integer)) return exact.value_or(string);
  if ((extent.kinds & bits_of(Kind::special)) != 0) exact.reset();
  if (exact && prefers_decimal && !extent.has_exponent) return *exact;
  return extent.double_holds ? float64 : exact.value_or(string);
}

/// `headroom`: a type that later files are unlikely to outgrow.
inline Scalar roomy_number_type(const Shapes& shapes) {
  constexpr int most_decimals_of_an_amount = 4;
  constexpr int usual_precision = 18;
  const NumberExtent extent(shapes);
  if (extent.only_integer_types) return int64;
  const bool is_amount = extent.scale <= most_decimals_of_an_amount && !extent.has_exponent &&
                         (extent.kinds & bits_of(Kind::special)) == 0;
  const int scale = extent.kinds == bits_of(Kind::integer) ? 0 : std::max(extent.scale, 2);
  if (!is_amount || extent.digits + scale > max_decimal_precision) return first_number_type(shapes, false);
  return decimal(extent.digits + scale <= usual_precision ? usual_precision : max_decimal_precision, scale);
}

/// Under `headroom` an integer column takes `503.0`. A shape does not tell its size, only its digits.
inline Shape as_integer_if_whole(Shape shape, Scalar column, const Options& options) {
  if (!is_integer(column) || shape.kind != Kind::fraction || shape.needed_scale != 0 || shape.digits > 18 ||
      !has_headroom(options))
    return shape;
  const auto range = static_cast<Range>(int{shape.digits > 2} + int{shape.digits > 4} + int{shape.digits > 9});
  return {Kind::integer, shape.syntax, shape.digits, 0, 0, range, false, shape.double_holds};
}

/// The type that a first inference gives values of these shapes; VOID if there are none.
inline Scalar first_type(const Shapes& shapes, const Options& options) {
  Kinds kinds = 0;
  for (const Shape& shape : shapes) kinds |= bits_of(shape.kind);
  if ((kinds & ~number_kinds) != 0) return type_of_mix(kinds);
  if (kinds != 0 && has_headroom(options) && options.prefers_decimal.value_or(true)) return roomy_number_type(shapes);
  return first_number_type(shapes, options.prefers_decimal.value_or(widens_types(options)));
}

inline bool mends_a_misfit(const Shapes& shapes, Scalar from, Scalar to) {
  return std::any_of(shapes.begin(), shapes.end(),
                     [&](const Shape& shape) { return !fits(shape, from) && fits(shape, to); });
}

/// The join of an integer or decimal type with the numbers that it can be widened to hold.
inline Scalar joined_exactly(Scalar type, Shapes numbers) {
  // One float residue such as 5.5e-17 must not use up the integer digits.
  const int most_scale = std::max<int>(28, type.scale);
  const int old_digits = integer_digits(type);
  std::erase_if(numbers, [&](const Shape& shape) {
    return shape.kind == Kind::special || shape.needed_scale > most_scale ||
           !decimal_with(std::max<int>(old_digits, shape.digits), std::max(type.scale, shape.needed_scale));
  });
  const NumberExtent extent(numbers);
  if (extent.only_integer_types && is_integer(type)) return *join(type, extent.integer_type);
  const int written_scale = std::clamp<int>(extent.scale, type.scale, most_scale);
  if (const auto joined = decimal_with(std::max(old_digits, extent.joined_digits), written_scale)) return *joined;

  const int digits = std::max(old_digits, extent.digits);
  int scale = type.scale;
  for (const Shape& shape : numbers) {
    for (const int seen : {shape.scale, shape.needed_scale}) {
      if (seen <= most_scale && decimal_with(digits, seen)) scale = std::max(scale, seen);
    }
  }
  return *decimal_with(digits, scale);
}

inline Scalar widened_once(Scalar type, std::span<const Fact> facts, const Options& options) {
  if (type == date) {
    return options.widen_dates && mends_a_misfit(shapes_of(facts, temporal_kinds), type, timestamp_ntz) ? timestamp_ntz
                                                                                                        : type;
  }
  if (!is_number(type)) return type;
  Shapes numbers = shapes_of(facts, number_kinds);
  for (Shape& shape : numbers) shape = as_integer_if_whole(shape, type, options);
  const bool double_helps = widens_to(type, float64) && mends_a_misfit(numbers, type, float64);
  if (double_helps && first_number_type(numbers, true) == float64) return float64;
  Scalar exact = is_exact_number(type) ? joined_exactly(type, numbers) : type;
  if (has_headroom(options) && exact.scale == 1) exact = decimal_with(integer_digits(exact), 2).value_or(exact);
  if (mends_a_misfit(numbers, type, exact)) return exact;
  return double_helps ? float64 : type;
}

/// The type itself unless a widening makes a misfit fit. Widening the result by the same facts changes nothing.
inline Scalar widened(Scalar type, std::span<const Fact> facts, const Options& options) {
  while (true) {
    const Scalar wider = widened_once(type, facts, options);
    if (std::exchange(type, wider) == wider) return type;
  }
}

}}}  // namespace widen
