// Lets a query call one of widen's functions of a column.
#pragma once

#include <optional>
#include <string>

#include "io/libraries.hpp"
#include "plugins/duckdb/exchange.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DuckFunction {
 public:
  /// `failure` gets the error of a call.
  DuckFunction(duck::Connection* connection, const QueryInput& input, std::optional<Error>& failure)
      : connection_(connection), input_(input), failure_(failure) {}

  Status register_as(const std::string& name);

 private:
  static void call(duck::FunctionCall* info, duck::Chunk* arguments, duck::Vector* out);

  Status run(duck::Chunk* arguments, duck::Vector* out);

  duck::Connection* connection_;
  const QueryInput& input_;
  std::optional<Error>& failure_;
  DuckInput results_;
};

}}}  // namespace widen
