// The functions of Spark that widen computes itself. The query engine would round their numbers, or read other
// patterns.
#pragma once

#include <cstdint>
#include <string>

#include "expressions/json_path.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A function with all its arguments but the first, which are literals.
struct SqlFunction {
  enum class Is : std::uint8_t { json_at, from_json, to_json, to_timestamp, date_format };
  Is kind = Is::json_at;
  Type result = string;
  std::string pattern{};
  JsonPath path{};

  friend bool operator==(const SqlFunction&, const SqlFunction&) = default;
};

struct FunctionValues {
  Array values;
  std::string warning{};  ///< It is set if a value has become null for not fitting.
};

/// A number keeps its digits as they are written.
Result<FunctionValues> json_at(const JsonPath& path, const Array& texts);

Result<FunctionValues> from_json(const Type& type, const Array& texts);

/// `date_format` takes a TIMESTAMP, `to_json` any type, and the others STRING.
Result<FunctionValues> compute(const SqlFunction& function, const Type& type, const Array& values);

}}}  // namespace widen
