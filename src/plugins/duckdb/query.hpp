// One query, in a database of its own that sees nothing but the inputs.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plugins/duckdb/function.hpp"
#include "plugins/duckdb/interrupter.hpp"
#include "translator/binder.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DuckQuery {
 public:
  static Result<Rows> run(const Query& tree, std::vector<QueryInput> inputs, const QueryRules& rules,
                          const std::atomic<bool>* stop);

  explicit DuckQuery(std::vector<QueryInput> inputs) : inputs_(std::move(inputs)) {}
  DuckQuery(const DuckQuery&) = delete;
  DuckQuery& operator=(const DuckQuery&) = delete;
  ~DuckQuery() { duck::destroy_result(&result_); }

 private:
  /// Holds one pass over an input.
  struct InputPass {
    const QueryInput* input;
    /// The input's position of each column that the query asks for, in the query's order.
    std::vector<duck::Count> columns{};
    /// This leads from that position to the one among those that are asked for.
    std::map<duck::Count, std::size_t> places{};
    BatchSource next{};
    Array rows{};
    std::size_t done = 0;
    DuckInput converter{};
  };

  Status connect();

  bool register_inputs();

  static void bind(duck::BindCall* call);

  static void begin_scan(duck::InitCall* call);

  static void scan(duck::FunctionCall* call, duck::Chunk* out);

  Status open_input(InputPass& pass) const;

  Status fill(InputPass& pass, duck::Chunk* out) const;

  Error failure(const char* message) const;

  using Execution = duck::State (*)(duck::Statement*, duck::QueryResult*);

  Status execute(const std::string& sql, Execution way, duck::QueryResult& result) const;

  /// Gives the first rows of a query by which the translator asks for a type.
  Result<RecordBatch> probe(const std::string& sql) const;

  Status start(spark::Translation translation);

  Result<std::optional<RecordBatch>> next();

  std::vector<QueryInput> inputs_;
  std::optional<Error> input_error_;
  std::optional<Error> function_error_;
  duck::Owner<duck::Database> database_;
  duck::Owner<duck::Connection> connection_;
  const std::atomic<bool>* stop_ = nullptr;
  std::optional<Interrupter> interrupter_;
  std::deque<DuckFunction> functions_;
  duck::QueryResult result_{};
  std::shared_ptr<const Schema> schema_;
  DuckOutput output_;
  bool is_done_ = false;
};

}}}  // namespace widen
