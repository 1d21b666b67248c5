// SQL on Delta tables. Link widen::loader, and call `add_arrow` and, for queries and expressions, `add_duckdb`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "widen/adapters/loader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells a session where its tables are, and whom to tell of its work. Its options start without a preset, and its
/// paths and schema are not used.
struct SqlRequest : LoadRequest {
  SqlRequest() { read.options = {}; }

  std::string warehouse;  ///< In this folder the table `a.b.c` is `a/b/c`.
};

/// Runs statements on Delta tables, as `widen sql` does.
class SqlSession {
 public:
  /// This is given the rows of each statement that has any. They can be read only during the call.
  using RowHandler = std::function<Status(const Rows&, bool is_last_statement)>;

  explicit SqlSession(SqlRequest request);

  /// Does what a SET statement does. `credentials[NAME].KEY` gives an option or a key to a named credential.
  Status set(std::string_view key, std::string_view value);

  /// Runs the statements in order, up to the first that fails, which changes nothing. After a syntax error none runs.
  Status run(std::string_view script, const RowHandler& on_rows = {});

  SqlSession(SqlSession&& other) noexcept;
  SqlSession& operator=(SqlSession&& other) noexcept;
  ~SqlSession();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}}  // namespace widen
