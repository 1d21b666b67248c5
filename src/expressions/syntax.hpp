// Queries and expressions of Spark SQL as trees. No name in them is resolved yet, and nothing has a type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expressions/json_path.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Field metadata, in which Spark keeps the type of a column that has CHAR(n) or VARCHAR(n) at any depth.
inline constexpr const char* sized_type_key = "__CHAR_VARCHAR_TYPE_STRING";

/// The units of an interval, of which the first six are those that its type can name.
inline constexpr std::array<std::string_view, 9> interval_units{
    "year", "month", "day", "hour", "minute", "second", "week", "millisecond", "microsecond"};

struct CallClauses;
struct Query;

/// Every operator is a call, named by its sign or its word in lower case.
struct Expression {
  enum class Is : std::uint8_t {
    null,
    truth,
    number,
    text,
    bytes,
    interval,        ///< `names` has a count and a unit in turn, and `text` the unit behind TO.
    name,            ///< `names` has its parts.
    field,           ///< `text` names a field of the one part.
    star,            ///< `names` has what stands before it, and the parts are the names behind EXCEPT.
    call,            ///< `text` names the function.
    cast,            ///< `text` is `cast`, `try_cast` or `literal`. `names` has a type that only the engine knows.
    lambda,          ///< `names` has the parameters, and the one part is the body.
    subquery,        ///< `text` is `exists`, `in` or empty. The parts stand before IN.
    json_path,       ///< It is `column:path`.
    column_default,  ///< It is the word DEFAULT, which the statement replaces.
  };

  Is kind = Is::null;
  std::string text{};
  std::vector<Expression> parts{};
  Path names{};
  Type type{};
  JsonPath path{};
  std::shared_ptr<const Query> query{};
  std::shared_ptr<const CallClauses> clauses{};
  std::vector<std::string> aliases{};  ///< Only a generator, such as `explode`, can have several.
  std::size_t depth = 1;

  bool is_call_of(std::string_view function) const { return kind == Is::call && text == function; }
};

using Expressions = std::vector<Expression>;

struct Ordering {
  Expression key;
  bool descends = false;
  bool has_nulls_first = true;
};

struct FrameBound {
  std::string side;  ///< It is `PRECEDING`, `FOLLOWING` or `CURRENT ROW`.
  std::optional<Expression> distance{};
};

struct WindowClause {
  std::string name{};  ///< If it is not empty, the query's WINDOW clause has the rest.
  Expressions partition{};
  std::vector<Ordering> order{};
  std::string frame_unit{};  ///< It is `ROWS`, `RANGE` or empty.
  std::vector<FrameBound> bounds{};
};

/// Holds what an aggregate or a function of a window can have beside its arguments.
struct CallClauses {
  bool is_distinct = false;
  bool ignores_nulls = false;
  std::vector<Ordering> order{};
  std::optional<Expression> filter{};
  std::optional<WindowClause> window{};
};

/// Stands for an item of a FROM clause.
struct FromItem {
  enum class Is : std::uint8_t {
    input,         ///< It is a table or files, which the statement opens.
    common_table,  ///< `name` is one that WITH has given.
    query,
    function,      ///< The one expression is its call.
    join,          ///< `name` is its kind, such as `LEFT`. An expression is its condition.
    lateral_view,  ///< `name` is `OUTER` or empty. The one expression is the generator.
    pivot,         ///< The expressions are the aggregates, the key, and a struct of the key's values.
    unpivot,  ///< The expressions are the columns, and `shared_names` the two new ones. `name` is `INCLUDE` or empty.
  };

  Is kind = Is::input;
  std::size_t input = 0;
  std::string name{};
  Path alias{};  ///< A table has its whole name here by default.
  std::vector<std::string> column_names{};
  std::shared_ptr<const Query> query{};
  std::vector<FromItem> sides{};
  Expressions expressions{};
  std::vector<std::string> shared_names{};  ///< These stand behind USING.
  bool is_natural = false;
  bool is_lateral = false;
};

struct Query {
  enum class Is : std::uint8_t { select, values, combination };

  Is kind = Is::select;
  std::vector<FromItem> common_tables{};  ///< Each is a query with an alias.
  bool is_recursive = false;

  bool is_distinct = false;  ///< This also holds for a combination without ALL.
  Expressions items{};
  std::optional<FromItem> from{};
  std::optional<Expression> where{};
  std::string grouping{};  ///< It is `ALL`, `ROLLUP`, `CUBE`, `GROUPING SETS` or empty.
  std::vector<Expressions> groups{};
  std::optional<Expression> having{};
  std::vector<std::pair<std::string, WindowClause>> windows{};
  std::optional<Expression> qualify{};
  std::vector<Ordering> order{};  ///< ORDER BY ALL has a star.
  std::optional<Expression> limit{};
  std::optional<Expression> offset{};

  std::vector<Expressions> rows{};

  std::string combiner{};  ///< It is `UNION`, `INTERSECT` or `EXCEPT`.
  bool is_by_name = false;
  std::vector<Query> branches{};
};

Expression call_of(std::string function, Expressions arguments);
Expression name_of(Path names);
Expression text_literal(std::string text);
Expression truth_literal(bool truth);
Expression star_of(Path table = {});
Expression aliased(Expression expression, std::string alias);
Expression cast_of(Expression value, Type type);

/// No name in a query can be that of this function, since a call's is in lower case.
inline constexpr const char* failure_function = "FAIL";

/// Gives an expression that ends the query with this error, for the first row that comes to it.
Expression failing_with(const Error& error);

FromItem input_item(std::size_t number, const std::string& alias = "");
FromItem query_item(Query query);

Query select_of(Expressions items, std::optional<FromItem> from, std::optional<Expression> where = {});

/// Calls `visit` with an expression and each of its parts, at any depth, but for those of subqueries and clauses.
template <class Visit>
void for_each_part(const Expression& expression, const Visit& visit) {
  visit(expression);
  for (const Expression& part : expression.parts) for_each_part(part, visit);
}

}}}  // namespace widen
