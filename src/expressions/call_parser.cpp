// The grammar of calls: their arguments, and the clauses of aggregates and windows.
#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "expressions/query_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Expression QueryParser::call() {
  std::string function = fold_case(in_.name());
  if (function == "exists" && sees_query()) return subquery("exists");
  in_.expect("(");
  if (function == "cast" || function == "try_cast") {
    Expression value = expression();
    in_.expect("AS");
    Expression cast = cast_to_type(std::move(value), function);
    in_.expect(")");
    return cast;
  }
  CallClauses clauses{in_.take("DISTINCT")};
  if (!in_.sees_any({"ALL )", "ALL ,"})) in_.take("ALL");
  Expressions arguments;
  if (!in_.sees(")") && !keyword_arguments(function, arguments)) {
    while (arguments.empty() || in_.take(",")) arguments.push_back(argument());
  }
  if (in_.take("ORDER BY")) clauses.order = orderings();
  clauses.ignores_nulls = in_.take("IGNORE NULLS");
  in_.expect(")");
  clauses_behind_call(clauses);
  Expression out = node(Expression::Is::call, std::move(function), std::move(arguments));
  if (clauses.is_distinct || clauses.ignores_nulls || !clauses.order.empty() || clauses.filter || clauses.window)
    out.clauses = std::make_shared<const CallClauses>(std::move(clauses));
  return out;
}

Expression QueryParser::argument() {
  std::size_t ahead = 1;
  while (in_.sees("(") && in_.sees_name(ahead) && in_.sees_any({",", ")"}, ahead + 1)) ahead += 2;
  if (in_.sees("->", ahead) && (in_.sees_name() || in_.sees(")", ahead - 1))) {
    const Path parameters = in_.sees("(") ? in_.names() : Path{in_.name()};
    in_.next();
    Expression lambda = operation("", expression());
    lambda.kind = Expression::Is::lambda;
    lambda.names = parameters;
    return lambda;
  }
  if (in_.sees_name() && in_.sees_any({"=>", ":="}, 1)) {
    std::string name = in_.name();
    in_.next();
    return operation("=>", text_literal(std::move(name)), expression());
  }
  Expression value = expression();
  if (in_.take("AS")) value.aliases = {in_.name()};
  return value;
}

/// Reads the arguments of the functions that have words among them. It gives false if more may follow after commas.
bool QueryParser::keyword_arguments(std::string& function, Expressions& arguments) {
  const auto is_any = [&](std::initializer_list<std::string_view> names) {
    return std::count(names.begin(), names.end(), function) != 0;
  };
  const auto add_after = [&](std::string_view word) {
    const bool is_there = in_.take(word);
    if (is_there) arguments.push_back(expression());
    return is_there;
  };
  if (function == "extract" && in_.sees("FROM", 1)) {
    arguments.push_back(text_literal(in_.next().value));
    return add_after("FROM");
  }
  if (function == "trim") {
    const std::string side = in_.take("LEADING") ? "ltrim" : in_.take("TRAILING") ? "rtrim" : "trim";
    in_.take("BOTH");
    if (!in_.sees("FROM")) arguments.push_back(expression());
    function = side;
    return add_after("FROM");
  }
  if (is_any({"substring", "substr", "overlay"})) {
    arguments.push_back(expression());
    add_after("PLACING");
    add_after("FROM");
    return add_after("FOR");
  }
  if (function == "position") {
    arguments.push_back(nested([this] { return operations(); }));
    return add_after("IN");
  }
  const bool adds = is_any({"timestampadd", "dateadd", "date_add"});
  if ((adds || is_any({"timestampdiff", "datediff", "date_diff", "timediff"})) && in_.sees_name() && in_.sees(",", 1)) {
    arguments.push_back(name_of({in_.name()}));
    while (add_after(",")) continue;
    // With two arguments the first is a column, even if it is called `day`.
    if (arguments.size() != 3) return true;
    arguments[0] = text_literal(arguments[0].names[0]);
    function = adds ? "timestampadd" : "timestampdiff";
  }
  return false;
}

void QueryParser::clauses_behind_call(CallClauses& clauses) {
  if (in_.take("WITHIN GROUP ( ORDER BY")) {
    clauses.order = orderings();
    in_.expect(")");
  }
  if (in_.take("FILTER ( WHERE")) {
    clauses.filter = expression();
    in_.expect(")");
  }
  clauses.ignores_nulls = in_.take("IGNORE NULLS") || clauses.ignores_nulls;
  in_.take("RESPECT NULLS");
  if (in_.take("OVER")) clauses.window = window();
}

WindowClause QueryParser::window() {
  if (!in_.take("(")) return {in_.name()};
  WindowClause out;
  if (in_.sees_name() && in_.sees(")", 1)) out.name = in_.name();
  if (in_.take("PARTITION BY") || in_.take("DISTRIBUTE BY"))
    out.partition = in_.separated([this] { return expression(); });
  if (in_.take("ORDER BY") || in_.take("SORT BY")) out.order = orderings();
  if (in_.sees_any({"ROWS", "RANGE"})) {
    out.frame_unit = SqlCursor::is(in_.next(), "ROWS") ? "ROWS" : "RANGE";
    const bool has_end = in_.take("BETWEEN");
    out.bounds.push_back(frame_bound());
    if (has_end) in_.expect("AND");
    out.bounds.push_back(has_end ? frame_bound() : FrameBound{"CURRENT ROW"});
  }
  in_.expect(")");
  return out;
}

FrameBound QueryParser::frame_bound() {
  if (in_.take("CURRENT ROW")) return {"CURRENT ROW"};
  FrameBound bound{"PRECEDING"};
  if (!in_.take("UNBOUNDED")) bound.distance = expression();
  if (!in_.take(bound.side)) in_.expect(bound.side = "FOLLOWING");
  return bound;
}

std::vector<Ordering> QueryParser::orderings() {
  return in_.separated([this] {
    Ordering ordering{expression()};
    ordering.descends = !in_.take("ASC") && in_.take("DESC");
    ordering.has_nulls_first = in_.take("NULLS FIRST") || (!in_.take("NULLS LAST") && !ordering.descends);
    return ordering;
  });
}

}}}  // namespace widen
