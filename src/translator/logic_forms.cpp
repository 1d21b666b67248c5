// Comparisons, logic and choices.
#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "expressions/syntax.hpp"
#include "translator/forms.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Structs are compared by position, whatever their fields are called.
void name_fields_like(const Type& model, Type& type) {
  if (model.id() != type.id() || model.fields.size() != type.fields.size()) return;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    type.fields[i].name = model.fields[i].name;
    name_fields_like(model.fields[i].type, type.fields[i].type);
  }
}

bool make_comparable(Call& call) {
  std::optional<Type> common = Type();
  for (const Term& operand : call.arguments) {
    Type type = operand.type;
    name_fields_like(call.type(0), type);
    common = common ? common_type(*common, type,
                                  type.is_nested() && call.name != "in" ? Promotion::tightest : Promotion::of_texts)
                    : std::nullopt;
  }
  if (!common) return false;
  for (Term& operand : call.arguments) operand = call.translator.comparable(call.translator.cast(operand, *common));
  return true;
}

Term compare(Call& call) {
  narrow_literals(call);
  if (!make_comparable(call)) return call.mismatch();
  const bool takes_nulls = call.name == "<=>" || call.name == "equal_null";
  return call.spelled("($*)", boolean, takes_nulls ? " IS NOT DISTINCT FROM " : " " + call.name + " ");
}

Term is_among_values(Call& call) {
  if (!make_comparable(call)) return call.mismatch();
  const Term list = call.translator.spelled("$*", Terms(call.arguments.begin() + 1, call.arguments.end()), {});
  return call.translator.spelled("($1 IN ($2))", {call.arguments[0], list}, boolean);
}

Term is_between(Call& call) {
  Translator& translator = call.translator;
  const Terms& given = call.arguments;
  return translator.call("and", {translator.call(">=", {given[0], given[1]}),
                                 translator.call("<=", {translator.repeated(given[0]), given[2]})});
}

/// Spark stops at the first operand that settles the result, so `b <> 0 AND a / b > 1` never divides by zero. The
/// engine computes them all, unless a CASE is in the way.
Term connect(Call& call) {
  const Terms& operands = call.arguments;
  const bool is_and = call.name == "and";
  Term plain = call.spelled("($*)", boolean, is_and ? " AND " : " OR ");
  if (std::none_of(operands.begin() + 1, operands.end(), [](const Term& operand) { return operand.traits.may_fail; }))
    return plain;
  Terms steps;
  for (std::size_t i = 0; i + 1 < operands.size(); ++i) {
    if (!operands[i].traits.is_random)
      steps.push_back(call.translator.spelled(is_and ? "WHEN NOT $1 THEN false" : "WHEN $1 THEN true",
                                              {call.translator.repeated(operands[i])}, {}));
  }
  if (steps.empty()) return plain;
  return call.translator.spelled("(CASE $1 ELSE $2 END)", {call.translator.spelled("$*", steps, {}, " "), plain},
                                 boolean);
}

/// The arguments are a condition and a result in turn, and perhaps one more result.
Term choose(Call& call) {
  Translator& translator = call.translator;
  const Terms& parts = call.arguments;
  Terms results;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i % 2 == 1 || i + 1 == parts.size()) {
      results.push_back(parts[i]);
    } else if (parts[i].type != boolean && parts[i].type != void_type) {
      return translator.mismatch("condition", {parts[i]});
    }
  }
  if (!translator.unify("choice", results)) return {};
  Terms steps;
  for (std::size_t i = 0; i < results.size(); ++i) {
    steps.push_back(
        2 * i + 1 == parts.size()
            ? translator.spelled("ELSE $1", {results[i]}, {})
            : translator.spelled("WHEN $1 THEN $2", {translator.cast(parts[2 * i], boolean), results[i]}, {}));
  }
  return translator.spelled("(CASE $* END)", steps, results[0].type, " ");
}

Term null_if_equal(Call& call) {
  Translator& translator = call.translator;
  const Term& value = call.arguments[0];
  const Term other = call.name == "nullif" ? call.arguments[1] : constant_term(0, int32);

  return translator.call(
      "case", {translator.call("=", {value, other}), constant_term({}, value.type), translator.repeated(value)});
}

/// The arguments are a subject, then a match and a result in turn. Only `decode` lets a null match a null.
Term choose_by_match(Call& call) {
  Terms parts(call.arguments.begin() + 1, call.arguments.end());

  for (std::size_t i = 0; i + 1 < parts.size(); i += 2)
    parts[i] = call.translator.call(call.name == "decode" ? "<=>" : "=",
                                    {call.translator.repeated(call.arguments[0]), parts[i]});
  // Where `decode` has no last result, Spark takes a null of the type STRING, which counts for the common type.
  if (call.name == "decode" && parts.size() % 2 == 0) parts.push_back(constant_term({}, string));
  return call.translator.call("case", std::move(parts));
}

Outcome extreme(const Row& row) {
  const Value* best = nullptr;
  for (const Value& value : row.values) {
    if (value.is_null()) continue;
    if (best == nullptr ||
        (row.name == "least" ? order_key(value) < order_key(*best) : order_key(value) > order_key(*best)))
      best = &value;
  }
  return best == nullptr ? Value() : *best;
}

Outcome raise_error(const Row& row) {
  const bool asserts = row.name == "assert_true";
  if (asserts && !row[0].is_null() && row[0].units() != 0) return std::nullopt;
  const bool has_message = !row.values.back().is_null() && row.types.back() == string;
  return input_error(errors::user_raised_exception,
                     has_message ? row.values.back().text() : "A condition of the query does not hold", "");
}

}  // namespace

Forms logic_forms() {
  return {
      {"= < <= > >= <=> equal_null", "any, any", compare},
      {"in", "any, any, any...", is_among_values},
      {"between", "any, any, any", is_between},
      {"and or", "boolean, boolean...", connect},
      {"not", "boolean -> boolean", "(NOT $1)"},
      {"isnull", "any -> boolean", "($1 IS NULL)"},
      {"isnotnull", "any -> boolean", "($1 IS NOT NULL)"},
      {"case", "any, any, any...", choose},
      {"if iff", "any, any, any", choose},
      {"case_of decode", "any, any, any, any...", choose_by_match},
      {"coalesce", "same, same... -> first", "coalesce($*)"},
      {"nvl ifnull", "same, same -> first", "coalesce($*)"},
      {"nvl2", "any, same, same",
       +[](Call& call) { return typed(call.spelled("(CASE WHEN $1 IS NULL THEN $3 ELSE $2 END)", call.type(1))); }},
      {"zeroifnull", "any",
       +[](Call& call) {
         return call.translator.call("nvl", {call.arguments[0], constant_term(0, int32)});
       }},
      {"nullif", "any, any", null_if_equal},
      {"nullifzero", "any", null_if_equal},
      {"greatest least", "alike, alike, alike...",
       +[](Call& call) {
         return is_comparable(call.type(0)) ? call.computed(extreme, call.type(0), Nulls::are_passed) : call.mismatch();
       }},
      {"raise_error", "string -> void", raise_error, Nulls::are_passed},
      {failure_function, "string, string, string -> void",
       [](const Row& row) { return input_error(row[0].text(), row[1].text(), row[2].text()); }},
      {"assert_true", "boolean, string? -> void", raise_error, Nulls::are_passed},
  };
}

}}}}  // namespace widen
