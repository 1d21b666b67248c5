// Respells Spark's queries and expressions for DuckDB, token by token, and finds the tables that they read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/differences.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Every token is written anew with a space before it, so none can open a comment or a quote for the engine.
class DialectReader {
 public:
  using Stops = std::initializer_list<std::string_view>;

  explicit DialectReader(SqlCursor& cursor) : in_(cursor), statement_(cursor.rest()) {}

  std::vector<Relation> relations;
  std::vector<std::string> warnings;

  /// Reads up to one of the phrases, or to the end of the statement or of the brackets that it stands in.
  std::string read(Stops stops = {});

  /// Does the same for items behind a SELECT that has been read.
  std::string select_list(Stops stops);

  std::optional<std::int64_t> version();

  bool names(std::string_view column) const;

  /// A table, a call or a query in parentheses, without its alias. `alias` gets the one that it has by default.
  std::string from_item(std::string& alias);

  bool sees_alias() const;

  Relation own_function();

 private:
  static constexpr std::size_t deepest = 200;

  /// Holds what is known at one level of brackets.
  struct Level {
    bool is_in_from = false;
    bool expects_table = false;
    bool is_cast = false;
    bool is_recursion = false;  ///< A definition under WITH RECURSIVE, whose UNION the engine must see as it is.
    bool has_recursions = false;
    bool is_query = false;
    bool follows_value = false;
    bool is_in_braces = false;
    bool is_in_select_list = false;
    /// The pieces of the last select list, once it has ended.
    std::size_t list_begin = 0;
    std::size_t list_end = 0;
    std::size_t open_cases = 0;
    std::string previous{};  ///< The last keyword or sign.
  };

  std::string read_in(Level level, Stops stops);

  void hide_metadata(Level& level, std::vector<std::string>& pieces) const;

  /// Spark's name for an item of a select list that has none, where the engine's would show what it was translated to.
  std::string named(const Level& level, std::string sql, const std::string& name) const;

  /// Tells whether a column's name, which may be dotted, is followed by a colon.
  bool sees_json_path() const;

  /// The result is empty if the cursor is at none of the forms that the engine lacks.
  std::string own_form(const Level& level);

  std::string lateral_view();

  std::string bracketed(const Level& level);

  /// The expressions between the bracket at the cursor and the one that closes it.
  std::vector<std::string> items(std::string_view close);

  /// A guard repeats its items, so guards inside guards could outgrow any memory.
  std::string bounded(std::string sql);

  /// Starts behind VALUES.
  std::string values();

  std::string array();

  std::string piece(Level& level);

  /// Spark lets these words be names, and so did DuckDB 0.10.
  bool sees_name_that_engine_reserves(const std::string& previous) const;

  static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> respellings{
      {{"nvl (", "coalesce"}, {"current_timestamp (", "now"}, {"<=>", "IS NOT DISTINCT FROM"}}};

  void follow(Level& level);

  /// `named_struct('a', 1)` and `map('a', 1)`.
  std::string pairs();

  std::string token();

  /// The engine would take a suffix for an alias, and would round a long number.
  std::string number();

  SqlCursor& in_;
  SqlTokens statement_;                ///< The statement reaches from its first token to the end of the script.
  std::set<std::string> local_names_;  ///< Given by WITH.
  std::size_t depth_ = 0;
};

}}}  // namespace widen
