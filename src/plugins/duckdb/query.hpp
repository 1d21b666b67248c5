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

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DuckQuery {
 public:
  static Result<Rows> run(const std::string& sql, std::vector<QueryInput> inputs, const char* unresolved,
                          const std::atomic<bool>* stop);

  DuckQuery(std::vector<QueryInput> inputs, const char* unresolved)
      : inputs_(std::move(inputs)), unresolved_(unresolved) {}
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

  /// Defines what the query calls, and no more, since each definition takes time.
  Status define_functions(const std::string& sql);

  Status start(std::string sql);

  Result<std::optional<RecordBatch>> next();

  std::vector<QueryInput> inputs_;
  const char* unresolved_;
  std::optional<Error> input_error_;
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
