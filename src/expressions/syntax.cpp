#include "expressions/syntax.hpp"

#include <algorithm>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Expression call_of(std::string function, Expressions arguments) {
  Expression call{Expression::Is::call, std::move(function), std::move(arguments)};
  for (const Expression& argument : call.parts) call.depth = std::max(call.depth, argument.depth + 1);
  return call;
}

Expression name_of(Path names) { return {Expression::Is::name, "", {}, std::move(names)}; }

Expression text_literal(std::string text) { return {Expression::Is::text, std::move(text)}; }

Expression truth_literal(bool truth) { return {Expression::Is::truth, truth ? "true" : "false"}; }

Expression star_of(Path table) { return {Expression::Is::star, "", {}, std::move(table)}; }

Expression aliased(Expression expression, std::string alias) {
  expression.aliases = {std::move(alias)};
  return expression;
}

Expression cast_of(Expression value, Type type) {
  Expression cast{Expression::Is::cast, "cast"};
  cast.depth = value.depth + 1;
  cast.parts.push_back(std::move(value));
  cast.type = std::move(type);
  return cast;
}

Expression failing_with(const Error& error) {
  return call_of(failure_function,
                 {text_literal(error.error_class), text_literal(error.message), text_literal(error.remedy)});
}

FromItem input_item(std::size_t number, const std::string& alias) {
  return {.input = number, .alias = alias.empty() ? Path() : Path{alias}};
}

FromItem query_item(Query query) {
  return {.kind = FromItem::Is::query, .query = std::make_shared<const Query>(std::move(query))};
}

Query select_of(Expressions items, std::optional<FromItem> from, std::optional<Expression> where) {
  return {.items = std::move(items), .from = std::move(from), .where = std::move(where)};
}

}}}  // namespace widen
