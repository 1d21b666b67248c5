#include "expressions/check_parser.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstdint>

#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::string> CheckParser::translate(std::string_view text, const Schema& table) {
  WIDEN_ASSIGN(std::vector<SqlToken> tokens, SqlLexer(text).tokens());
  CheckParser parser(text, std::move(tokens), table);
  const Term condition = parser.expression();
  if (!parser.in_.at_end()) parser.refuse(cited(parser.in_.peek().value));
  if (!all_have_type({condition}, boolean)) parser.refuse("a result that is no BOOLEAN");
  if (parser.in_.error) return *parser.in_.error;
  return condition.sql;
}

Term CheckParser::refuse(const std::string& what) {
  in_.stop(errors::unsupported_feature, what, "");
  return {};
}

Term CheckParser::or_refuse(std::optional<Term> term, const std::string& what, const Terms& operands) {
  // Some translations repeat an operand, and so double with each level.
  if (term) return term->sql.size() > 64 * in_.script_size() + 65'536 ? refuse("too much nesting") : *std::move(term);
  std::vector<std::string> types;
  for (const Term& operand : operands) types.push_back(to_ddl(operand.type));
  return refuse(what + (types.empty() ? "" : " on " + join_text(types, ", ")));
}

Term CheckParser::logical(const std::string& word, const Terms& operands, const std::string& sql) {
  return or_refuse(all_have_type(operands, boolean) ? std::optional(Term{sql, boolean}) : std::nullopt, word, operands);
}

Term CheckParser::nested(Term (CheckParser::*read)()) {
  constexpr std::size_t deepest = 200;
  Term term = ++depth_ > deepest ? refuse("too much nesting") : (this->*read)();
  --depth_;
  return term;
}

Term CheckParser::chain(const std::string& word, Term (CheckParser::*read)()) {
  Terms operands{nested(read)};
  while (in_.take(word)) operands.push_back(nested(read));
  return operands.size() == 1 ? operands[0] : logical(word, operands, joined_sql(operands, " " + word + " "));
}

Term CheckParser::negation() {
  if (!in_.take("NOT") && !in_.take("!")) return predicate();
  const Term operand = nested(&CheckParser::negation);
  return logical("NOT", {operand}, "(NOT " + operand.sql + ")");
}

Term CheckParser::predicate() {
  Term value = comparison();
  const bool is_test = in_.take("IS");
  if (!is_test && !in_.sees_any({"NOT", "BETWEEN", "IN", "LIKE"})) return value;
  const bool is_negated = in_.take("NOT");
  const Term result = is_test ? test_of(value) : membership_of(value);
  return is_negated ? Term{"(NOT " + result.sql + ")", boolean} : result;
}

Term CheckParser::test_of(const Term& value) {
  if (in_.take("NULL")) return {"(" + value.sql + " IS NULL)", boolean};
  if (in_.sees_any({"TRUE", "FALSE"})) return logical("IS", {value}, "(" + value.sql + " IS " + in_.next().value + ")");
  if (!in_.take("DISTINCT FROM")) return refuse("IS " + cited(in_.peek().value));
  return compared("IS DISTINCT FROM", {value, comparison()},
                  [](const Terms& alike) { return joined_sql(alike, " IS DISTINCT FROM "); });
}

Term CheckParser::membership_of(const Term& value) {
  if (in_.take("BETWEEN")) {
    const Term least = related(">=", value, comparison());
    in_.expect("AND");
    return {joined_sql({least, related("<=", value, comparison())}, " AND "), boolean};
  }
  if (in_.take("IN")) {
    Terms all = in_.in_parentheses([this] { return expression(); });
    all.insert(all.begin(), value);
    return compared("IN", all,
                    [](const Terms& alike) { return "(" + alike[0].sql + " IN " + joined_sql(alike, ", ", 1) + ")"; });
  }
  if (!in_.take("LIKE")) return refuse(cited(in_.peek().value));
  const Term pattern = comparison();
  if (value.type != string || pattern.type != string || !is_plain_pattern(pattern.literal.value_or("\\")))
    return refuse("a LIKE that is not of a STRING and a literal pattern, with a backslash only before %, _ or itself");
  return {"(" + value.sql + " LIKE " + pattern.sql + " ESCAPE '\\')", boolean};
}

bool CheckParser::is_plain_pattern(std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\' &&
        (++at == pattern.size() || std::string_view("%_\\").find(pattern[at]) == std::string::npos))
      return false;
  }
  return true;
}

Term CheckParser::related(const std::string& sign, const Term& left, const Term& right) {
  const std::string between = sign == "<=>" ? " IS NOT DISTINCT FROM " : " " + sign + " ";
  return compared(sign, {left, right}, [&](const Terms& alike) { return joined_sql(alike, between); });
}

Term CheckParser::comparison() {
  Term left = sum();
  if (!in_.sees_any({"=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>"})) return left;
  const std::string sign = in_.next().value;
  return related(sign, left, sum());
}

Term CheckParser::operations(std::initializer_list<std::string_view> signs, Term (CheckParser::*read)()) {
  Term left = (this->*read)();
  while (in_.sees_any(signs)) {
    const std::string sign = in_.next().value;
    const Terms both{left, (this->*read)()};
    left = or_refuse(sign == "||" ? call("concat", both) : arithmetic(both[0], sign[0], both[1]), sign, both);
  }
  return left;
}

Term CheckParser::signed_value() {
  if (!in_.sees_any({"-", "+"})) {
    Term value = primary();
    while (in_.take("::")) value = cast(value, in_.type());
    return value;
  }
  const std::string sign = in_.next().value;
  const Term value = nested(&CheckParser::signed_value);
  const Term result{"(" + sign + " " + value.sql + ")", value.type};
  return or_refuse(is_number(value.type.scalar) ? std::optional(result) : std::nullopt, sign, {value});
}

Term CheckParser::cast(const Term& value, const Type& to) {
  const Scalar from = value.type.scalar;
  std::optional<Term> result;
  if (from == string && value.literal && is_temporal(to.scalar)) {
    result = date_time_term(*value.literal, to.scalar);
  } else if (!to.is_nested() && (widens_to(from, to.scalar) || (is_temporal(from) && is_temporal(to.scalar)) ||
                                 (is_number(from) && to == float64) || (is_integer(from) && to == string))) {
    result = Term{cast_sql(value, to.scalar), to};
  }
  return or_refuse(result, "a cast to " + to_ddl(to), {value});
}

Term CheckParser::primary() {
  const SqlToken& token = in_.peek();
  if (token.kind == SqlKind::number) return number();
  if (token.kind == SqlKind::text) return {quoted_with(token.value, '\''), string, in_.text()};
  if (in_.take("NULL")) return {};
  if (in_.sees_any({"TRUE", "FALSE"})) return {in_.next().value, boolean};
  if (in_.take("CASE")) return choice();
  if (in_.sees("(") || in_.sees("CAST (")) {
    const bool is_cast = in_.take("CAST");
    in_.next();
    Term inside = expression();
    if (is_cast) in_.expect("AS");
    if (is_cast) inside = cast(inside, in_.type());
    in_.expect(")");
    return inside;
  }
  if (token.kind == SqlKind::word && in_.peek(1).kind == SqlKind::text && type_named(token.value)) {
    const Type type = in_.type();
    return cast(primary(), type);
  }
  if (!in_.sees_name()) return refuse(in_.at_end() ? "an end in the middle" : cited(token.value));
  const bool is_bare_call =
      in_.sees_any({"current_date", "current_timestamp"}) && !find_field(table_.fields, token.value);
  if (in_.sees("INTERVAL") && in_.peek(1).kind != SqlKind::sign && in_.peek(1).kind != SqlKind::word)
    return refuse("INTERVAL");
  return in_.sees("(", 1) || is_bare_call ? function() : column();
}

Term CheckParser::number() {
  const std::string text = fold_case(in_.next().value);
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string digits = text.substr(0, end);
  const std::string suffix = text.substr(end);
  const std::size_t point = digits.find('.');
  double value = 0;
  const std::size_t size = text.size() - (text.ends_with('d') ? 1 : 0);
  const bool is_double = fast_float::from_chars(text.data(), text.data() + size, value).ptr == text.data() + size;
  if (!suffix.empty() && is_double) return {"CAST('" + text.substr(0, size) + "' AS DOUBLE)", float64};
  const auto count = static_cast<int>(std::count_if(digits.begin(), digits.end(), is_digit));
  const bool is_whole = point == std::string::npos;
  if (digits.rfind('.') != point || count > max_decimal_precision ||
      !(suffix.empty() || suffix == (is_whole ? "l" : "bd")))
    return refuse("the number " + cited(text));
  constexpr int most_bigint_digits = 18;
  const Scalar type = !is_whole || count > most_bigint_digits
                          ? decimal(count, is_whole ? 0 : count - static_cast<int>(point))
                      : suffix.empty() && value <= INT32_MAX ? int32
                                                             : int64;
  return {"CAST('" + digits + "' AS " + to_ddl(Type(type)) + ")", type, digits};
}

Term CheckParser::choice() {
  const std::optional<Term> subject = in_.sees("WHEN") ? std::nullopt : std::optional(expression());
  Terms conditions;
  Terms results;
  do {
    in_.expect("WHEN");
    conditions.push_back(subject ? related("=", *subject, expression()) : expression());
    in_.expect("THEN");
    results.push_back(expression());
  } while (in_.sees("WHEN"));
  results.push_back(in_.take("ELSE") ? expression() : Term());
  in_.expect("END");
  return chosen(conditions, results);
}

Term CheckParser::chosen(const Terms& conditions, const Terms& results) {
  Terms alike = results;
  if (!all_have_type(conditions, boolean) || !unify(alike)) return or_refuse(std::nullopt, "a choice", results);
  std::string sql = "(CASE";
  for (std::size_t i = 0; i < conditions.size(); ++i) sql += " WHEN " + conditions[i].sql + " THEN " + alike[i].sql;
  return or_refuse(Term{sql + " ELSE " + alike.back().sql + " END)", alike[0].type}, "", {});
}

Term CheckParser::function() {
  const std::string name = fold_case(in_.name());
  const Terms arguments =
      in_.take("( )") || !in_.sees("(") ? Terms() : in_.in_parentheses([this] { return expression(); });
  if (name == "if" && arguments.size() == 3) return chosen({arguments[0]}, {arguments[1], arguments[2]});
  return or_refuse(call(name, arguments), "the function " + cited(name), arguments);
}

Term CheckParser::column() {
  Term term{"", Type::structure({})};
  const std::vector<Field>* fields = &table_.fields;
  const Path path = in_.path();
  for (const std::string& name : path) {
    const Field* const field = term.type.id() == TypeId::structure ? find_field(*fields, name) : nullptr;
    if (field == nullptr) {
      const Error unknown = unresolved_column(errors::unresolved_column_with_suggestion, path, *fields);
      in_.stop(unknown.error_class, unknown.message, unknown.remedy);
      return {};
    }
    // Spark pads such a column, and what it is compared with, to one length.
    if (const auto sized = field->metadata.find(sized_type_key);
        sized != field->metadata.end() && has_char(sized->second))
      return refuse("the CHAR column " + cited(field->name));
    term.sql = term.sql.empty() ? sql_name(field->name)
                                : "struct_extract(" + term.sql + ", " + quoted_with(field->name, '\'') + ")";
    term.type = field->type;
    fields = &field->type.fields;
  }
  if (term.type == timestamp) term.sql = "CAST(" + term.sql + " AS TIMESTAMP)";
  return term;
}

bool CheckParser::has_char(std::string_view type) {
  for (std::size_t at = 0; (at = type.find("char(", at + 1)) != std::string_view::npos;) {
    if (!is_letter(type[at - 1])) return true;
  }
  return false;
}

}}}  // namespace widen
