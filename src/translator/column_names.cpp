// The names of the columns of a select list that have no alias. They are those of Spark for the usual expressions.
#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "translator/binder.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

std::string shown(const Expression& expression);

std::string all_shown(const Expressions& parts, std::string_view between, std::size_t first = 0) {
  std::vector<std::string> texts;
  for (std::size_t i = first; i < parts.size(); ++i) texts.push_back(shown(parts[i]));
  return join_text(texts, between);
}

std::string call_shown(const Expression& call) {
  const std::string& name = call.text;
  const Expressions& parts = call.parts;
  const std::string word = " " + in_capitals(name) + " ";
  if (name == "count" && parts.size() == 1 && parts[0].kind == Expression::Is::star) return "count(1)";
  if (parts.size() == 1 && (name == "not" || name == "negative" || name == "positive"))
    return (name == "not" ? "(NOT " : name == "negative" ? "(- " : "(+ ") + shown(parts[0]) + ")";
  if (parts.size() == 1 && (name == "isnull" || name == "isnotnull"))
    return "(" + shown(parts[0]) + (name == "isnull" ? " IS NULL)" : " IS NOT NULL)");
  if (parts.size() == 2 && name == "[]") return shown(parts[0]) + "[" + shown(parts[1]) + "]";
  if (parts.size() == 2 && (name == "div" || !is_letter(name[0])))
    return "(" + all_shown(parts, " " + name + " ") + ")";
  if (name == "and" || name == "or") return "(" + all_shown(parts, word) + ")";
  if (name == "like") return all_shown(parts, word);
  if (name == "in" && !parts.empty()) return "(" + shown(parts[0]) + " IN (" + all_shown(parts, ", ", 1) + "))";
  const std::size_t first = name == "case_of" && !parts.empty() ? 1 : 0;
  if (name != "case" && first == 0)
    return name + (call.clauses && call.clauses->is_distinct ? "(DISTINCT " : "(") + all_shown(parts, ", ") + ")";
  // The subject stands in each condition, so a long one is cut.
  const std::string subject = first == 0 ? "" : std::string(utf8_prefix(shown(parts[0]), 200));
  std::string text = "CASE";
  for (std::size_t i = first; i < parts.size(); ++i) {
    const bool is_condition = (i - first) % 2 == 0 && i + 1 < parts.size();
    text += is_condition ? " WHEN " : (i - first) % 2 == 1 ? " THEN " : " ELSE ";
    text += is_condition && first != 0 ? "(" + subject + " = " + shown(parts[i]) + ")" : shown(parts[i]);
  }
  return text + " END";
}

std::string shown(const Expression& expression) {
  using Is = Expression::Is;
  switch (expression.kind) {
    case Is::null:
      return "NULL";
    case Is::number:
      return expression.text.substr(0, expression.text.find_last_of("0123456789") + 1);
    case Is::interval:
      return "INTERVAL " + join_text(expression.names, " ");
    case Is::name:
      return expression.names.back();
    case Is::field:
      return shown(expression.parts[0]) + "." + expression.text;
    case Is::call:
      return call_shown(expression);
    case Is::cast: {
      const std::string type = expression.names.empty() ? to_ddl(expression.type) : expression.names[0];
      if (expression.text == "literal") return type + " '" + expression.parts[0].text + "'";
      return (expression.text == "cast" ? "CAST(" : "TRY_CAST(") + shown(expression.parts[0]) + " AS " + type + ")";
    }
    case Is::lambda:
      return "lambdafunction(" + shown(expression.parts[0]) + ", " + join_text(expression.names, ", ") + ")";
    case Is::subquery:
      return expression.text.empty() ? "scalarsubquery()" : expression.text + "()";
    default:
      return expression.text;
  }
}

}  // namespace

std::string column_name_of(const Expression& expression) {
  // A cast of a column keeps its name, also in the form `int(x)`.
  const Expression* inner = &expression;
  while (inner->kind == Expression::Is::cast ||
         (inner->kind == Expression::Is::call && inner->parts.size() == 1 && is_cast_function(inner->text)))
    inner = inner->parts.data();
  const bool is_named = inner->kind == Expression::Is::name || inner->kind == Expression::Is::json_path;
  const std::string name = shown(is_named ? *inner : expression);
  return name.empty() ? "col" : name;
}

}}}}  // namespace widen
