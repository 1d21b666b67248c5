// The types of expressions, and Spark's rules for bringing two of them together in ANSI mode.
//
// An expression can have two kinds of type that no table has. Both are a VOID with a precision, so that they fit into a
// Type at any depth, and pass none of the tests for the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// Lists the units that the type of an interval can name, in the order of `interval_units`.
enum class Unit : std::uint8_t { year, month, day, hour, minute, second };

/// An interval of years and months is a count of months, and any other is one of microseconds.
constexpr Scalar interval_type(Unit first, Unit last) {
  return {TypeId::void_type, static_cast<std::uint8_t>(static_cast<unsigned>(first) + 1),
          static_cast<std::uint8_t>(last)};
}

inline constexpr std::uint8_t engine_only_mark = 255;

constexpr bool is_interval(Scalar type) {
  return type.id == TypeId::void_type && type.precision != 0 && type.precision != engine_only_mark;
}
constexpr Unit first_unit(Scalar interval) { return static_cast<Unit>(interval.precision - 1); }
constexpr Unit last_unit(Scalar interval) { return static_cast<Unit>(interval.scale); }
constexpr bool counts_months(Scalar interval) { return last_unit(interval) <= Unit::month; }

/// Gives the months or the microseconds that a unit has.
std::int64_t size_of(Unit unit);

/// Stands for a type that only the engine knows, such as UUID. Only the engine's own functions and casts take it.
Type engine_only_type(const std::string& spelling);
constexpr bool is_engine_only(Scalar type) {
  return type.id == TypeId::void_type && type.precision == engine_only_mark;
}

inline const Type& item_type(const Type& array) { return array.fields[0].type; }

/// Gives the type in which the engine holds a value: an interval is a BIGINT there, and a bare NULL an INT.
Type stored_type(Type type);

/// Spells the stored type for the engine.
std::string type_sql(const Type& type);

/// Spells a type for a message.
std::string type_text(const Type& type);

/// Spells a type as `typeof` does.
std::string spark_type_name(const Type& type);

/// A map has no order, and cannot be told from another.
bool is_comparable(const Type& type);

/// Gives the least DECIMAL that holds every value of an integer type. A DECIMAL stays as it is.
Scalar as_decimal(Scalar type);

/// Gives the DECIMAL for the result of arithmetic. Beyond 38 digits Spark gives up decimals, but keeps six.
Scalar adjusted_decimal(int precision, int scale);

/// Tells how far an operation goes to find a common type. Each step has those before it.
enum class Promotion : std::uint8_t {
  tightest,    ///< A DECIMAL takes only the integers that it holds.
  of_numbers,  ///< Any two numbers have a common type.
  of_texts     ///< A STRING takes the type of its neighbour.
};

std::optional<Type> common_type(const Type& a, const Type& b, Promotion promotion);

/// Tells whether CAST takes these types.
bool is_castable(const Type& from, const Type& to);

/// Tells whether Spark casts an argument to the type that its function takes.
bool casts_implicitly(const Type& from, const Type& to);

}}}}  // namespace widen
