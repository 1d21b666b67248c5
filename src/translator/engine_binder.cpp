// Binds the functions and types that only the engine has. They contradict nothing of Spark's, so they keep their
// meaning, and the engine is asked for the type of the result.
#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "translator/binder.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Spark has these too, and those that start with `regr_`, with a meaning that widen does not compute. A test on Spark
/// keeps this list whole.
constexpr std::string_view shared_names =
    " approx_count_distinct approx_top_k collations current_catalog current_database current_schema current_user "
    "make_time "
    "range session_user st_asbinary st_geomfromwkb time_bucket user version ";

Error unknown_function(const std::string& name) {
  return usage_error(
      errors::unresolved_routine, "widen has no function " + cited(name),
      name == "approx_count_distinct" ? "Write count(DISTINCT ...)" : "See the functions in the manual's page on SQL");
}

/// In a probe this stands for an operand. Some functions of the engine take only a constant, which therefore stays.
std::string stand_in_for(const Term& operand, std::size_t position) {
  return operand.constant ? operand.sql : sql_name("#" + std::to_string(position));
}

}  // namespace

Term Binder::for_engine(const Term& value) {
  if (!is_interval(value.type.scalar)) return value;
  Term interval = spelled(counts_months(value.type.scalar) ? "to_months(CAST($1 AS INT))" : "to_microseconds($1)",
                          {value}, engine_only_type("INTERVAL"));
  interval.constant = value.constant;
  return interval;
}

/// `stand_in` is the term's SQL with the stand-ins of these operands.
Term Binder::probed(const std::string& name, Term term, const std::string& stand_in, const Terms& operands) {
  if (rules.place >= QueryPlace::definition)
    return fail(lacking(cited(name) + " here, since other writers of the table must compute it too",
                        "Write it with Spark's functions"));
  if (error) return {};
  std::string rest = " FROM (SELECT 1";
  for (std::size_t i = 0; i < operands.size(); ++i)
    rest += ", CAST(NULL AS " + type_sql(operands[i].type) + ") AS " + sql_name("#" + std::to_string(i));
  rest += ") WHERE false";
  const Result<RecordBatch> found = engine_("SELECT " + stand_in + rest);
  if (!found && found.error().message.starts_with("Catalog Error") &&
      found.error().message.find("Function") != std::string::npos)
    return fail(unknown_function(name));
  if (!found && found.error().error_class != errors::unsupported_data_type) return fail(found.error());
  if (found) {
    term.type = found->schema->fields[0].type;
    // Only an aggregate makes a row of none.
    if (found->rows() != 0 && check_row_by_row("an aggregate")) term.traits.aggregates = true;
  } else {
    const Result<RecordBatch> named = engine_("SELECT typeof((SELECT " + stand_in + rest + "))");
    if (!named) return fail(named.error());
    const std::string spelling(named->arrays.children[0].text(0));
    const bool is_unsigned = spelling.ends_with("INT") || spelling == "UINTEGER";
    term.type = is_unsigned ? decimal(max_decimal_precision, 0) : engine_only_type(spelling);
  }
  term.traits.may_fail = true;
  return typed(std::move(term));
}

Term Binder::cast_of_engine(const Term& value, const std::string& verb, const Type& to) {
  const Term operand = for_engine(value);
  const std::string type = " AS " + type_sql(to) + ")";
  return probed(type_text(to), spelled(verb + "($1$2", {operand, raw(type)}, {}),
                verb + "(" + stand_in_for(operand, 0) + type, {operand});
}

Term Binder::call_of_engine(const Expression& expression, const Scope& scope) {
  const std::string& name = expression.text;
  if (shared_names.find(" " + name + " ") != std::string_view::npos || name.starts_with("regr_") ||
      name.starts_with("widen_"))
    return fail(unknown_function(name));
  const AggregateCall clauses = with_clauses(expression, scope);
  if (clauses.is_over_window && !check_row_by_row("a window")) return {};
  Terms operands;
  Terms arguments;
  std::vector<std::string> stand_ins;
  for (const Expression& part : expression.parts) {
    Term head = raw("");
    if (part.kind == Expression::Is::lambda && !operands.empty() && operands[0].type.id() == TypeId::array) {
      // The second parameter of most lambdas is a position, and that of a reduction another item.
      Terms parameters;
      while (parameters.size() < part.names.size())
        parameters.push_back(new_parameter(
            parameters.size() < (name.ends_with("reduce") ? 2U : 1U) ? item_type(operands[0].type) : int64,
            parameters.size()));
      head = spelled("lambda $*: ", parameters, {});
      operands.push_back(lambda_body(part, parameters, scope));
    } else if (part.is_call_of("=>") && part.parts.size() == 2) {
      head = raw(sql_name(part.parts[0].text) + " := ");
      operands.push_back(for_engine(bind(part.parts[1], scope)));
    } else {
      operands.push_back(for_engine(bind(part, scope)));
    }
    arguments.push_back(spelled("$1$2", {head, operands.back()}, {}));
    stand_ins.push_back(head.sql + stand_in_for(operands.back(), operands.size() - 1));
  }
  const Term term = clauses.sql_of(sql_name(name), arguments, {});
  return probed(name, term,
                sql_name(name) + "(" + join_text(stand_ins, ", ") + (clauses.is_over_window ? ") OVER ()" : ")"),
                operands);
}

Table Binder::table_of_engine(const Expression& expression, const Scope& scope) {
  const std::string& name = expression.text;
  Terms arguments = bind_all(expression.parts, scope);
  std::vector<std::string> stand_ins;
  for (Term& argument : arguments) {
    argument = for_engine(argument);
    stand_ins.push_back(argument.constant ? argument.sql : "CAST(NULL AS " + type_sql(argument.type) + ")");
  }
  if (name.starts_with("widen_") || name == "collations") fail(unknown_function(name));
  if (error) return {};
  const std::string start = "SELECT * FROM " + sql_name(name);
  const Result<RecordBatch> found = engine_(start + "(" + join_text(stand_ins, ", ") + ") LIMIT 0");
  if (!found) fail(found.error().message.starts_with("Catalog Error") ? unknown_function(name) : found.error());
  return {start + spelled("($*)", arguments, {}).sql, found ? found->schema->fields : std::vector<Field>()};
}

}}}}  // namespace widen
