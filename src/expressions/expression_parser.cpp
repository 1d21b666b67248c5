// The grammar of expressions. Operators bind as they do in Spark.
#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "expressions/query_parser.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/types/names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Expression> parse_expression(std::string_view text) {
  WIDEN_ASSIGN(std::vector<SqlToken> tokens, SqlLexer(text).tokens());
  SqlCursor cursor(text, std::move(tokens));
  Expression expression = QueryParser(cursor).expression();
  if (!cursor.at_end()) cursor.fail("the end of the expression");
  if (cursor.error) return *cursor.error;
  return expression;
}

Expression QueryParser::node(Expression::Is kind, std::string text, Expressions parts) {
  constexpr std::size_t deepest = 400;
  Expression made = call_of(std::move(text), std::move(parts));
  made.kind = kind;
  if (made.depth > deepest) in_.fail("less nesting");
  return made;
}

Expression QueryParser::operation(std::string name, Expression first, std::optional<Expression> second) {
  Expressions operands;
  operands.push_back(std::move(first));
  if (second) operands.push_back(*std::move(second));
  return node(Expression::Is::call, std::move(name), std::move(operands));
}

Expression QueryParser::expression() {
  return nested([this] { return chain("or", &QueryParser::conjunction); });
}

Expression QueryParser::conjunction() { return chain("and", &QueryParser::negation); }

Expression QueryParser::chain(const char* word, Expression (QueryParser::*read)()) {
  Expressions operands;
  do {
    operands.push_back((this->*read)());
  } while (in_.take(word));
  return operands.size() == 1 ? std::move(operands[0]) : node(Expression::Is::call, word, std::move(operands));
}

Expression QueryParser::negation() {
  if (!in_.take("NOT") && !in_.take("!")) return predicate();
  return operation("not", nested([this] { return negation(); }));
}

Expression QueryParser::predicate() {
  Expression value = operations();
  const bool is_test = in_.take("IS");
  const bool is_negated = in_.sees("NOT");
  if (!is_test &&
      !in_.sees_any({"BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP", "GLOB", "SIMILAR TO"}, is_negated ? 1 : 0))
    return value;
  in_.take("NOT");
  if (is_test && (in_.take("NULL") || in_.take("UNKNOWN")))
    return operation(is_negated ? "isnotnull" : "isnull", std::move(value));
  if (!is_test && !in_.sees_any({"BETWEEN", "IN"})) return likeness_of(std::move(value), is_negated);
  Expression result = is_test ? test_of(std::move(value)) : membership_of(std::move(value));
  return is_negated ? operation("not", std::move(result)) : std::move(result);
}

Expression QueryParser::test_of(Expression value) {
  if (in_.sees_any({"TRUE", "FALSE"})) return operation("<=>", std::move(value), primary());
  in_.expect("DISTINCT FROM");
  return operation("not", operation("<=>", std::move(value), operations()));
}

Expression QueryParser::membership_of(Expression value) {
  Expressions operands;
  operands.push_back(std::move(value));
  if (in_.take("BETWEEN")) {
    operands.push_back(operations());
    in_.expect("AND");
    operands.push_back(operations());
    return node(Expression::Is::call, "between", std::move(operands));
  }
  in_.next();
  if (in_.sees("(") && sees_query()) return subquery("in", std::move(operands));
  for (Expression& item : in_.in_parentheses([this] { return expression(); })) operands.push_back(std::move(item));
  return node(Expression::Is::call, "in", std::move(operands));
}

Expression QueryParser::likeness_of(Expression value, bool is_negated) {
  if (in_.sees_any({"LIKE", "ILIKE"}) && in_.sees_any({"ANY (", "SOME (", "ALL ("}, 1)) {
    std::string function = (is_negated ? "not_" : "") + fold_case(in_.next().value);
    function += SqlCursor::is(in_.next(), "ALL") ? "_all" : "_any";
    Expressions operands = in_.in_parentheses([this] { return expression(); });
    operands.insert(operands.begin(), std::move(value));
    return node(Expression::Is::call, std::move(function), std::move(operands));
  }
  // GLOB and SIMILAR TO are DuckDB's, and stand for functions of its own.
  const std::string function = in_.take("GLOB")         ? "~~~"
                               : in_.take("SIMILAR TO") ? "regexp_full_match"
                                                        : fold_case(in_.next().value);
  Expression likeness = operation(function, std::move(value), operations());
  if (in_.take("ESCAPE")) likeness.parts.push_back(text_literal(in_.text()));
  return is_negated ? operation("not", std::move(likeness)) : std::move(likeness);
}

Expression QueryParser::operations(std::size_t level) {
  // The signs that bind the least come first. `//` and `**` are DuckDB's.
  static const std::array<std::vector<std::string_view>, 8> levels{
      {{"=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>"},
       {"|"},
       {"^"},
       {"&"},
       {"> > >", "> >", "< <"},
       {"+", "-", "||"},
       {"*", "/", "%", "div", "//"},
       {"* *"}}};
  const auto sign_from = [this](std::size_t least) -> std::pair<std::size_t, std::string_view> {
    for (std::size_t at = levels.size(); at-- != 0;) {
      for (const std::string_view sign : levels[at]) {
        if (in_.sees(sign)) return {at, at < least ? "" : sign};
      }
    }
    return {};
  };
  Expression left = signed_value();
  for (auto found = sign_from(level); !found.second.empty(); found = sign_from(level)) {
    in_.take(found.second);
    std::string sign(found.second == "||" ? "concat" : found.second == "==" ? "=" : found.second);
    std::erase(sign, ' ');
    const bool is_negated = sign == "!=" || sign == "<>";
    left = operation(is_negated ? "=" : sign, std::move(left), operations(found.first + 1));
    if (is_negated) left = operation("not", std::move(left));
  }
  return left;
}

Expression QueryParser::signed_value() {
  // The sign belongs to the number, so that -2147483648 is an INT.
  if (in_.sees("-") && in_.peek(1).kind == SqlKind::number) {
    in_.next();
    return with_suffixes({Expression::Is::number, "-" + primary().text});
  }
  if (!in_.sees_any({"-", "+", "~"})) return with_suffixes(primary());
  const std::string sign = in_.next().value;
  return operation(sign == "-"   ? "negative"
                   : sign == "+" ? "positive"
                                 : sign,
                   nested([this] { return signed_value(); }));
}

Expression QueryParser::with_suffixes(Expression value) {
  while (true) {
    if (in_.take("[")) {
      value = operation("[]", std::move(value), expression());
      in_.expect("]");
    } else if (in_.take(".")) {
      value = operation(in_.name(), std::move(value));
      value.kind = Expression::Is::field;
    } else if (in_.sees_any({"::", "? ::"})) {
      const bool tries = in_.take("?");
      in_.next();
      value = cast_to_type(std::move(value), tries ? "try_cast" : "cast");
    } else if (in_.sees(":") && (in_.sees_name(1) || in_.sees("[", 1))) {
      value = json_path_in(std::move(value));
    } else if (in_.take("AT TIME ZONE")) {
      value = operation("timezone", text_literal(in_.text()), std::move(value));
    } else {
      in_.refuse_any({"COLLATE"}, "Compare the results of lower or upper");
      return value;
    }
  }
}

Expression QueryParser::json_path_in(Expression value) {
  Expression out = operation("", std::move(value));
  out.kind = Expression::Is::json_path;
  in_.next();
  do {
    if (!in_.take("[")) {
      out.path.push_back({JsonPathStep::To::member_in_any_case, out.text = in_.name()});
      continue;
    }
    if (in_.take("*")) {
      out.path.push_back({JsonPathStep::To::every_item});
    } else if (in_.peek().kind == SqlKind::text) {
      out.path.push_back({JsonPathStep::To::member, out.text = in_.text()});
    } else {
      out.path.push_back({JsonPathStep::To::item, "", in_.count()});
    }
    in_.expect("]");
  } while (in_.take(".") || in_.sees("["));
  return out;
}

Expression QueryParser::cast_to_type(Expression value, const std::string& verb) {
  Expression cast = operation(verb, std::move(value));
  cast.kind = Expression::Is::cast;
  in_.refuse_any({"INTERVAL", "VARIANT"}, "Cast to a type that a table can have");
  if (in_.take("VARCHAR") || in_.take("CHAR") || in_.take("CHARACTER")) {
    // In a cast the length has no effect.
    if (in_.sees("(")) in_.in_parentheses([this] { return in_.count(); });
    cast.type = string;
  } else if (in_.peek().kind == SqlKind::word && !type_named(in_.peek().value)) {
    cast.names = {in_.name()};
  } else {
    cast.type = in_.type();
  }
  return cast;
}

Expression QueryParser::primary() {
  using Is = Expression::Is;
  const SqlToken& token = in_.peek();
  if (token.kind == SqlKind::number) return {Is::number, fold_case(in_.next().value)};
  if (token.kind == SqlKind::bytes) return {Is::bytes, in_.next().value};
  if (token.kind == SqlKind::text) {
    Expression joined{Is::text};
    while (in_.peek().kind == SqlKind::text) joined.text += in_.text();
    return joined;
  }
  if (in_.take("NULL")) return {};
  if (in_.sees_any({"TRUE", "FALSE"})) return truth_literal(SqlCursor::is(in_.next(), "TRUE"));
  if (in_.take("CASE")) return choice();
  if (in_.sees("(")) return in_parentheses();
  if (in_.sees_any({"[", "{"})) return collection_literal();
  if (in_.sees("INTERVAL") &&
      (in_.sees_any({"(", "-", "+"}, 1)
           ? in_.peek(2).kind == SqlKind::number || in_.peek(2).kind == SqlKind::text || in_.sees("(", 1)
           : in_.peek(1).kind == SqlKind::number || in_.peek(1).kind == SqlKind::text))
    return interval();
  if (in_.sees_any({"DATE", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ"}) && in_.peek(1).kind == SqlKind::text) {
    const Type type = in_.type();
    Expression literal = cast_of(text_literal(in_.text()), type);
    literal.text = "literal";
    return literal;
  }
  if (in_.sees_name() && in_.sees("(", 1)) return call();
  return name_or_star();
}

Expression QueryParser::in_parentheses() {
  if (sees_query()) return subquery("");
  Expressions items = in_.in_parentheses([this] { return argument(); });
  if (items.size() == 1 && items[0].aliases.empty()) return std::move(items[0]);
  return node(Expression::Is::call, "struct", std::move(items));
}

Expression QueryParser::subquery(const char* use, Expressions parts) {
  Expression out = node(Expression::Is::subquery, use, std::move(parts));
  in_.expect("(");
  out.query = std::make_shared<const Query>(query());
  in_.expect(")");
  return out;
}

/// These are DuckDB's spellings of `array` and `named_struct`.
Expression QueryParser::collection_literal() {
  const bool is_array = SqlCursor::is(in_.next(), "[");
  const char* const close = is_array ? "]" : "}";
  Expressions parts;
  while (!in_.at_end() && !in_.sees(close) && (parts.empty() || in_.take(","))) {
    if (!is_array) parts.push_back(text_literal(in_.key()));
    if (!is_array) in_.expect(":");
    parts.push_back(expression());
  }
  in_.expect(close);
  return node(Expression::Is::call, is_array ? "array" : "named_struct", std::move(parts));
}

Expression QueryParser::interval() {
  in_.next();
  Expression out{Expression::Is::interval};
  if (in_.sees("(")) {
    Expression count = in_parentheses();
    out.names = {"1", fold_case(in_.name())};
    return operation("*", std::move(out), std::move(count));
  }
  const auto sees_unit = [this](std::size_t ahead) {
    const SqlToken& token = in_.peek(ahead);
    std::string unit = fold_case(token.value);
    if (unit.ends_with('s')) unit.pop_back();
    return token.kind == SqlKind::word && std::count(interval_units.begin(), interval_units.end(), unit) != 0;
  };
  if (in_.peek().kind == SqlKind::text && !sees_unit(1)) {
    out.names = split_text(fold_case(in_.text()), ' ');
    std::erase(out.names, "");
    return out;
  }
  do {
    in_.take("+");
    out.names.push_back(in_.value());
    out.names.push_back(fold_case(in_.name()));
  } while (sees_unit(in_.sees_any({"-", "+"}) ? 2 : 1) && !in_.sees_name() && !in_.sees_any({",", ")"}));
  if (in_.take("TO")) out.text = fold_case(in_.name());
  return out;
}

Expression QueryParser::choice() {
  Expressions parts;
  const bool has_subject = !in_.sees("WHEN");
  if (has_subject) parts.push_back(expression());
  do {
    in_.expect("WHEN");
    parts.push_back(expression());
    in_.expect("THEN");
    parts.push_back(expression());
  } while (in_.sees("WHEN"));
  if (in_.take("ELSE")) parts.push_back(expression());
  in_.expect("END");
  return node(Expression::Is::call, has_subject ? "case_of" : "case", std::move(parts));
}

Expression QueryParser::name_or_star() {
  Path names;
  if (!in_.sees("*") && (!in_.sees_name() || in_.sees_any({"FROM", "SELECT", "WHERE"}))) in_.fail("an expression");
  while (!in_.take("*")) {
    names.push_back(in_.name());
    if (names.size() > deepest_nesting) in_.fail("less nesting");
    if (!in_.take(".")) return name_of(std::move(names));
  }
  Expression star = star_of(std::move(names));
  if (!in_.sees_any({"EXCEPT (", "EXCLUDE ("}) || in_.sees("SELECT", 2)) return star;
  in_.next();
  star.parts = in_.in_parentheses([this] { return name_of(in_.path()); });
  return star;
}

}}}  // namespace widen
