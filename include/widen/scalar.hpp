// The types of values, and the order in which they widen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells which kind of type a column has. docs/schemas.md describes each.
enum class TypeId : std::uint8_t {
  void_type,
  boolean,
  int8,
  int16,
  int32,
  int64,
  float32,
  float64,
  decimal,
  date,
  timestamp,
  timestamp_ntz,
  string,
  binary,
  array,
  map,
  structure,
};

/// Stands for a type without its parts. Precision and scale are 0 for all but DECIMAL.
struct Scalar {
  TypeId id = TypeId::void_type;
  std::uint8_t precision = 0;
  std::uint8_t scale = 0;

  friend constexpr bool operator==(Scalar, Scalar) = default;
};

namespace detail {

inline constexpr int max_decimal_precision = 38;

}  // namespace detail

/// These stand for the scalar types that have no parameter, as in `Field{"id", widen::int64}`.
inline constexpr Scalar void_type{TypeId::void_type};
inline constexpr Scalar boolean{TypeId::boolean};
inline constexpr Scalar int8{TypeId::int8};
inline constexpr Scalar int16{TypeId::int16};
inline constexpr Scalar int32{TypeId::int32};
inline constexpr Scalar int64{TypeId::int64};
inline constexpr Scalar float32{TypeId::float32};
inline constexpr Scalar float64{TypeId::float64};
inline constexpr Scalar date{TypeId::date};
inline constexpr Scalar timestamp{TypeId::timestamp};
inline constexpr Scalar timestamp_ntz{TypeId::timestamp_ntz};
inline constexpr Scalar string{TypeId::string};
inline constexpr Scalar binary{TypeId::binary};

/// Gives the type DECIMAL(precision, scale). The precision must be from 1 to 38, and the scale from 0 to the precision.
constexpr Scalar decimal(int precision, int scale) {
  return {TypeId::decimal, static_cast<std::uint8_t>(precision), static_cast<std::uint8_t>(scale)};
}

namespace detail {

constexpr bool is_integer(Scalar type) {
  return is_among(type.id, TypeId::int8, TypeId::int16, TypeId::int32, TypeId::int64);
}

/// The digits before the point that a DECIMAL needs to stand in for an integer or decimal type.
constexpr int integer_digits(Scalar type) {
  if (type.id == TypeId::decimal) return type.precision - type.scale;
  return type.id == TypeId::int64 ? 20 : 10;
}

constexpr bool is_nested(TypeId id) { return is_among(id, TypeId::array, TypeId::map, TypeId::structure); }
constexpr int integer_bits(Scalar type) { return type == int8 ? 8 : type == int16 ? 16 : type == int32 ? 32 : 64; }
constexpr bool is_exact_number(Scalar type) { return is_integer(type) || type.id == TypeId::decimal; }
constexpr bool is_floating(Scalar type) { return type == float32 || type == float64; }
constexpr bool is_number(Scalar type) { return is_exact_number(type) || is_floating(type); }
constexpr bool is_temporal(Scalar type) { return type == date || type == timestamp || type == timestamp_ntz; }

constexpr std::optional<Scalar> decimal_with(int digits, int scale) {
  if (digits + scale > max_decimal_precision) return std::nullopt;
  return decimal(std::max(digits + scale, 1), scale);
}

}  // namespace detail

/// Tells whether data that was written as `from` can be read as `to` without a rewrite. Every type widens to itself.
constexpr bool widens_to(Scalar from, Scalar to) {
  if (from == to || from == void_type) return true;
  if (to.id == TypeId::decimal) {
    return detail::is_exact_number(from) && detail::integer_digits(to) >= detail::integer_digits(from) &&
           to.scale >= from.scale;
  }
  if (detail::is_integer(to)) return detail::is_integer(from) && detail::integer_bits(from) < detail::integer_bits(to);
  if (to == float64) return from == float32 || (detail::is_integer(from) && from != int64);
  return from == date && to == timestamp_ntz;
}

/// Gives the least type that both widen to, or none if there is no such type.
constexpr std::optional<Scalar> join(Scalar a, Scalar b) {
  if (widens_to(a, b)) return b;
  if (widens_to(b, a)) return a;
  if (detail::is_exact_number(a) && detail::is_exact_number(b)) {
    return detail::decimal_with(std::max(detail::integer_digits(a), detail::integer_digits(b)),
                                std::max(a.scale, b.scale));
  }
  if (widens_to(a, float64) && widens_to(b, float64)) return float64;
  return std::nullopt;
}

}}  // namespace widen
