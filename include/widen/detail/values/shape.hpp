// What a value tells about its type. Inference, evolution and conversion all judge values through this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "widen/cells.hpp"
#include "widen/scalar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class Kind : std::uint8_t {
  null,
  blank,  ///< Quoted or only spaces: text in a STRING column, and null in any other.
  boolean,
  integer,
  fraction,  ///< Written with a point or an exponent.
  special,   ///< NaN or an infinity.
  date,
  local_time,
  placed_time,  ///< A local time that `timeZone` makes an instant.
  zoned_time,
  text,
  object,
  array,
};

using Kinds = std::uint32_t;

inline constexpr Kinds number_kinds = bits_of(Kind::integer, Kind::fraction, Kind::special);
inline constexpr Kinds temporal_kinds = bits_of(Kind::date, Kind::local_time, Kind::placed_time, Kind::zoned_time);
inline constexpr Kinds nested_kinds = bits_of(Kind::object, Kind::array);

/// The least integer type that holds an integer.
enum class Range : std::uint8_t { int8, int16, int32, int64, beyond };

/// Gives the width of the smallest integer that holds the range.
constexpr int range_bits(Range range) { return std::array{8, 16, 32, 64, 128}[static_cast<std::size_t>(range)]; }

/// Stands for every count of digits that no DECIMAL has.
inline constexpr int too_many_digits = max_decimal_precision + 1;
/// Every number with at most this many digits survives a double.
inline constexpr int double_digits = 15;
/// No double needs more to be told from its neighbours.
inline constexpr int most_double_digits = 17;

struct Shape {
  Kind kind = Kind::null;
  Syntax syntax = Syntax::csv;
  std::uint8_t digits = 0;        ///< These digits stand before the point; a lone 0 is none.
  std::uint8_t scale = 0;         ///< This counts the decimals as they are written.
  std::uint8_t needed_scale = 0;  ///< This leaves out trailing zeros.
  Range range = Range::int8;
  bool has_exponent = false;
  bool double_holds = false;

  bool is(Kinds kinds) const { return (bits_of(kind) & kinds) != 0; }

  /// Of such a fraction, digits and scale are recorded apart, which is all that the kernels check. No rule loses by it:
  /// such a value can overflow a DECIMAL by its digits or by its scale, but never only by both together.
  bool is_short_fraction() const { return kind == Kind::fraction && !has_exponent && digits + scale <= double_digits; }

  /// Shapes with one key differ only in how much they ask of a type, which is their rank: 100 and 200 have one key, and
  /// 200 has the higher rank, since it needs a SMALLINT. A profile keeps the highest of each key.
  WIDEN_INLINE std::uint64_t key() const {
    const auto at = [](auto part, unsigned byte) { return static_cast<std::uint64_t>(part) << (8 * byte); };
    return at(kind, 7) | at(syntax, 6) | at(digits, 5) | at(scale, 4) | at(is_short_fraction() ? 0 : needed_scale, 3) |
           at(range == Range::beyond, 2) | at(has_exponent, 1) | at(double_holds, 0);
  }
  int rank() const { return static_cast<int>(range) + needed_scale; }

  friend bool operator==(const Shape&, const Shape&) = default;
};

/// The type that a value has by itself.
constexpr Scalar own_type(const Shape& shape) {
  switch (shape.kind) {
    case Kind::null:
    case Kind::blank:
      return void_type;
    case Kind::boolean:
      return boolean;
    case Kind::integer:
      if (shape.range == Range::beyond) return decimal_with(shape.digits, 0).value_or(string);
      return range_bits(shape.range) <= 32 && shape.syntax == Syntax::csv ? int32 : int64;
    case Kind::fraction:
    case Kind::special:
      if (shape.kind == Kind::special || (shape.has_exponent && shape.double_holds)) return float64;
      return decimal_with(shape.digits, shape.scale).value_or(shape.double_holds ? float64 : string);
    case Kind::date:
      return date;
    case Kind::local_time:
      return timestamp_ntz;
    case Kind::placed_time:
    case Kind::zoned_time:
      return timestamp;
    default:
      return string;
  }
}

/// Tells whether a column holds every value of this shape with its meaning unchanged. A FLOAT holds some longer numbers
/// too, which only their digits can tell: see `exact_float`.
WIDEN_INLINE bool fits(const Shape& shape, Scalar type) {
  constexpr int float_digits = 6;
  const bool finite = shape.is(bits_of(Kind::integer, Kind::fraction));
  if (shape.is(bits_of(Kind::null, Kind::blank))) return true;
  if (is_integer(type)) {
    return shape.kind == Kind::integer && range_bits(shape.range) <= integer_bits(type);
  }
  switch (type.id) {
    case TypeId::boolean:
      return shape.kind == Kind::boolean;
    case TypeId::float32:
      return shape.kind == Kind::special || (finite && shape.digits + shape.needed_scale <= float_digits);
    case TypeId::float64:
      return shape.double_holds;
    case TypeId::decimal:
      return finite && shape.digits <= integer_digits(type) && shape.needed_scale <= type.scale;
    case TypeId::date:
      return shape.kind == Kind::date;
    case TypeId::timestamp:
      return shape.is(bits_of(Kind::placed_time, Kind::zoned_time));
    case TypeId::timestamp_ntz:
      return shape.is(bits_of(Kind::date, Kind::local_time, Kind::placed_time));
    default:
      return type == string || type == binary;
  }
}

}}}  // namespace widen
