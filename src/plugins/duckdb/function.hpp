// Lets a query call one of widen's own functions.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "plugins/duckdb/exchange.hpp"
#include "translator/translator.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DuckFunction {
 public:
  /// The engine's message has this where a function has failed.
  static constexpr const char* failure_mark = "A function of widen failed";

  /// `failure` gets the error of a call.
  DuckFunction(duck::Connection* connection, spark::OwnFunction function, std::optional<Error>& failure)
      : connection_(connection), function_(std::move(function)), failure_(failure) {}

  Status register_as(const std::string& name);

 private:
  static void call(duck::FunctionCall* info, duck::Chunk* arguments, duck::Vector* out);

  Status run(duck::Chunk* arguments, duck::Vector* out);

  duck::Connection* connection_;
  spark::OwnFunction function_;
  std::optional<Error>& failure_;
  DuckInput results_;
};

}}}  // namespace widen
