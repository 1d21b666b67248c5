// Binds the functions that take a lambda. The engine runs the lambdas, with its `list_transform` and its like.
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "translator/binder.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// The name depends only on the depth, so that the same expression always has the same SQL.
Term Binder::new_parameter(const Type& type, std::size_t position) const {
  return {sql_name("@" + std::to_string(open_lambdas_) + "." + std::to_string(position)), type};
}

Term Binder::lambda_body(const Expression& lambda, const Terms& parameters, const Scope& scope) {
  if (lambda.kind != Expression::Is::lambda || lambda.names.size() != parameters.size())
    return fail(input_error(errors::datatype_mismatch,
                            "A function needs a lambda with " + counted(parameters.size(), "parameter"),
                            "Write one such as x -> x + 1"));
  Names names;
  for (const Term& parameter : parameters) names.push_back({{}, lambda.names[names.size()], parameter});
  ++open_lambdas_;
  Term body = bind(lambda.parts[0], {&names, &scope});
  --open_lambdas_;
  return body;
}

Term Binder::each_item(const Term& array, const Term& parameters, const Term& body) {
  return typed(spelled("list_transform($1, lambda $2: $3)", {array, parameters, body}, Type::array(body.type)));
}

Term Binder::over_items(const std::string& function, const Term& array, const Expression& lambda, const Scope& scope) {
  Terms own{new_parameter(item_type(array.type))};
  Terms given = own;
  if (lambda.names.size() == 2 && (function == "transform" || function == "filter")) {
    own.push_back(new_parameter(int64, 1));
    given.push_back(typed(spelled("($2 - 1)", own, int32)));
  }
  const Term parameters = spelled("$*", own, {});
  const Term body = lambda_body(lambda, given, scope);
  if (function == "transform") return each_item(array, parameters, body);
  if (body.type != boolean && body.type != void_type) return mismatch(function, {array, body});
  if (function == "filter")
    return spelled("list_filter($1, lambda $2: $3)", {array, parameters, cast(body, boolean)}, array.type);
  const bool is_exists = function == "exists";
  const Term found =
      call("array_contains", {each_item(array, parameters, cast(body, boolean)), constant_term(is_exists, boolean)});
  return is_exists ? found : call("not", {found});
}

/// The lambda gets the key and the value of each entry.
Term Binder::over_entries(const std::string& function, const Term& map, const Expression& lambda, const Scope& scope) {
  const Term entries = call("map_entries", {map});
  if (error) return {};
  const Term entry = new_parameter(item_type(entries.type));
  const Term key = field_of(entry, "key");
  const Term value = field_of(entry, "value");
  const Term body = lambda_body(lambda, {key, value}, scope);
  if (function == "map_filter") {
    if (body.type != boolean) return mismatch(function, {map, body});
    return call("map_from_entries", {spelled("list_filter($1, lambda $2: $3)", {entries, entry, body}, entries.type)});
  }
  const bool is_of_keys = function == "transform_keys";
  const Term pair = call("named_struct", {constant_term("key", string), is_of_keys ? body : key,
                                          constant_term("value", string), is_of_keys ? value : body});
  return call("map_from_entries", {each_item(entries, entry, pair)});
}

/// The engine gives the running value and the items one type, so each is put into a struct that has room for both.
Term Binder::reduced(const Expression& expression, const Scope& scope) {
  const Term array = bind(expression.parts[0], scope);
  const Term start = bind(expression.parts[1], scope);
  if (array.type.id() != TypeId::array) return mismatch(expression.text, {array, start});
  const Term item = new_parameter(item_type(array.type));
  const Term no_item = constant_term({}, item.type);
  const auto both = [this](const Term& running, const Term& next) {
    return call("named_struct", {constant_term("running", string), running, constant_term("next", string), next});
  };
  const Term first = both(start, no_item);
  const Terms pair{new_parameter(first.type), new_parameter(first.type, 1)};
  const Term body = lambda_body(expression.parts[2], {field_of(pair[0], "running"), field_of(pair[1], "next")}, scope);
  if (!are_alike(body.type, start.type))
    return mismatch(expression.text + " whose start and lambda differ,", {start, body});
  const Term items = each_item(array, item, both(constant_term({}, start.type), item));
  // The start is the first item. Given as an argument of its own, it makes DuckDB take the lambda's columns from other
  // rows.
  const Term all = call("concat", {call("array", {first}), items});
  const Term last =
      spelled("list_reduce($1, lambda $2: $3)", {all, spelled("$*", pair, {}), both(body, no_item)}, first.type);
  if (expression.parts.size() == 3) return field_of(last, "running");
  const Term finished = lambda_body(expression.parts[3], {field_of(last, "running")}, scope);
  return call("case", {call("isnotnull", {repeated(array)}), finished});
}

std::optional<Term> Binder::bind_with_lambda(const Expression& expression, const Scope& scope) {
  const std::string& name = expression.text;
  const Expressions& parts = expression.parts;
  const bool is_of_items = name == "transform" || name == "filter" || name == "exists" || name == "forall";
  const bool is_of_entries = name == "map_filter" || name == "transform_keys" || name == "transform_values";
  const bool reduces = name == "aggregate" || name == "reduce";
  if (name == "array_sort" && parts.size() == 2)
    return fail(lacking("array_sort with a comparator", "Sort structs whose first field is the key, with sort_array"));
  if (!is_of_items && !is_of_entries && !reduces && name != "zip_with") return std::nullopt;
  if (reduces && (parts.size() == 3 || parts.size() == 4)) return reduced(expression, scope);
  if (reduces || parts.size() != (name == "zip_with" ? 3 : 2)) return mismatch(name, Terms(parts.size()));
  const Term first = bind(parts[0], scope);
  if (is_of_entries) return over_entries(name, first, parts[1], scope);
  if (is_of_items)
    return first.type.id() == TypeId::array ? over_items(name, first, parts[1], scope) : mismatch(name, {first});
  const Term pairs = call("arrays_zip", {first, bind(parts[1], scope)});
  if (error) return Term();
  const Term pair = new_parameter(item_type(pairs.type));
  return each_item(pairs, pair, lambda_body(parts[2], {field_of(pair, "0"), field_of(pair, "1")}, scope));
}

}}}}  // namespace widen
