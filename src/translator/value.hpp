// One value of any type, as the functions that widen computes itself take and give it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

struct Value;
using Values = std::vector<Value>;

/// Its type is known beside it. A BOOLEAN, a DECIMAL, a date, a time and an interval are counts of their units, a FLOAT
/// is a double, and a map is a list of pairs.
struct Value {
  Value() = default;
  Value(Int128 units) : held(units) {}
  template <std::integral Number>
  Value(Number number) : held(static_cast<Int128>(number)) {}
  Value(double real) : held(real) {}
  Value(std::string text) : held(std::move(text)) {}
  Value(std::string_view text) : held(std::string(text)) {}
  Value(const char* text) : held(std::string(text)) {}
  Value(Values items) : held(std::move(items)) {}

  bool is_null() const { return held.index() == 0; }
  Int128 units() const { return std::get<Int128>(held); }
  std::int64_t integer() const { return static_cast<std::int64_t>(units()); }
  double real() const { return std::get<double>(held); }
  const std::string& text() const { return std::get<std::string>(held); }
  const Values& items() const { return std::get<Values>(held); }

  std::variant<std::monostate, Int128, double, std::string, Values> held;
};

/// Holds a value or an error. It saves a function from naming Value in each `return`, and an empty optional is null.
struct Outcome : Result<Value> {
  Outcome(const Error& error) : Result<Value>(error) {}
  Outcome(std::nullopt_t /*none*/) : Result<Value>(Value()) {}
  template <std::convertible_to<Value> Given>
  Outcome(Given given) : Result<Value>(Value(std::move(given))) {}
  template <class Given>
  Outcome(std::optional<Given> given) : Result<Value>(given ? Value(*std::move(given)) : Value()) {}
  template <class Given>
  Outcome(Result<Given> given) : Result<Value>(given ? Outcome(*std::move(given)) : Outcome(given.error())) {}
};

/// Reads into a value that is there already, so that a text can use the memory of the one before.
void read_value(const Array& column, std::size_t row, Value& out);

void append_value(const Value& value, Array& column);

/// Tells whether a number, a date or a time is in the range of its type.
bool fits(const Value& value, Scalar type);

/// Gives bytes that order as Spark orders the values, and are equal where they are. A null comes first, and NaN last.
std::string order_key(const Value& value);

/// Refuses a text or an array of this many bytes or items, where a small argument asks for a huge result.
Status check_result_size(Int128 bytes);

Error invalid_argument(const std::string& message, const std::string& remedy);

/// An error of this kind tells what widen lacks, and not what is wrong with a value. So no `try_` function hides it.
Error lacking(const std::string& what, const std::string& remedy);

}}}}  // namespace widen
