// Parses the queries and expressions of Spark SQL, and finds the tables and files that they read. expression_parser.cpp
// has the grammar of expressions, call_parser.cpp that of calls, and query_parser.cpp that of queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/sql_cursor.hpp"
#include "expressions/syntax.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Describes what a query reads. The position of one among those of its statement is the number of its input.
struct Relation {
  enum class Of : std::uint8_t { table, files, table_state, checkpoint_state };

  Of kind = Of::table;
  TableName name;
  Settings options{};
  std::optional<std::int64_t> version{};  ///< A table may have this.
  bool offers_metadata = false;           ///< This is set for files if the statement names `_metadata`.
  bool offers_reason = false;             ///< This is set for a file state if the statement names `reason`.
};

/// Parses the text of one expression, as a table's metadata has it.
Result<Expression> parse_expression(std::string_view text);

class QueryParser {
 public:
  explicit QueryParser(SqlCursor& cursor) : in_(cursor), statement_(cursor.rest()) {}

  std::vector<Relation> relations;

  /// Tells whether a query starts here, perhaps in parentheses.
  bool sees_query() const;

  Query query();

  Expression expression();

  /// Reads an expression or a star, with its alias.
  Expression select_item();

  /// Reads a table, a call or a query in parentheses, with its alias.
  FromItem from_item();

  /// Reads the LATERAL VIEWs that follow an item, if there are any.
  FromItem lateral_views(FromItem item);

  /// Reads a call of `read_files` or `cloud_files_state`.
  Relation own_function();

  std::optional<std::int64_t> version();

  /// Tells whether the statement has this name anywhere.
  bool names(std::string_view column) const;

  bool sees_alias() const;

 private:
  /// Every way back into the grammar goes through here, so that no input can exhaust the stack.
  template <class Read>
  auto nested(Read read) {
    constexpr std::size_t deepest = 100;
    if (++depth_ > deepest) in_.fail("less nesting");
    auto result = in_.error ? decltype(read())() : read();
    --depth_;
    return result;
  }

  /// Makes a node of some parts. A long chain of operators is deep without any nesting, so the depth is checked here.
  Expression node(Expression::Is kind, std::string text, Expressions parts);
  Expression operation(std::string name, Expression first, std::optional<Expression> second = {});

  Expression chain(const char* word, Expression (QueryParser::*read)());
  Expression conjunction();
  Expression negation();
  Expression predicate();
  Expression test_of(Expression value);
  Expression membership_of(Expression value);
  Expression likeness_of(Expression value, bool is_negated);
  Expression operations(std::size_t level = 0);
  Expression signed_value();
  Expression with_suffixes(Expression value);
  Expression json_path_in(Expression value);
  Expression cast_to_type(Expression value, const std::string& verb);
  Expression primary();
  Expression in_parentheses();
  Expression collection_literal();
  Expression interval();
  Expression choice();
  Expression name_or_star();
  Expression subquery(const char* use, Expressions parts = {});

  Expression call();
  Expression argument();
  bool keyword_arguments(std::string& function, Expressions& arguments);
  void clauses_behind_call(CallClauses& clauses);
  WindowClause window();
  FrameBound frame_bound();
  std::vector<Ordering> orderings();

  std::vector<FromItem> common_tables(bool is_recursive);
  Query combination(bool intersects);
  Query simple_query();
  Query values();
  Query select();
  void group_by(Query& out);
  FromItem from_clause();
  FromItem joins();
  std::optional<std::string> join_kind();
  FromItem pivots(FromItem item);
  FromItem unnamed_item();
  FromItem with_alias(FromItem item);

  SqlCursor& in_;
  std::span<const SqlToken> statement_;   ///< It reaches from the statement's first token to the end of the script.
  std::vector<std::string> local_names_;  ///< These are the names that WITH has given here, in lower case.
  std::size_t depth_ = 0;
};

}}}  // namespace widen
