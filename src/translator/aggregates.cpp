#include "translator/aggregates.hpp"

#include <algorithm>

#include <cmath>
#include <cstddef>

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "translator/decimals.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

Term is_there(const AggregateCall& call, const Term& value) {
  return call.translator.call("isnotnull", {call.translator.repeated(value)});
}

/// The engine has this function by the same name, and with the same meaning.
Term alike(AggregateCall& call) { return call.of(call.name, call.arguments, call.result); }

Term count(AggregateCall& call) {
  if (call.arguments.size() < 2) return call.of("count", call.arguments, int64);
  Terms tests;
  for (const Term& argument : call.arguments) tests.push_back(is_there(call, argument));
  return call.of("count", {call.spelled("row($*)", {})}, int64, call.translator.call("and", tests));
}

Type type_of_sum(const Type& type) {
  if (type.id() == TypeId::decimal)
    return decimal(std::min(type.scalar.precision + 10, max_decimal_precision), type.scalar.scale);
  return is_integer(type.scalar) ? int64 : is_floating(type.scalar) ? float64 : type;
}

Term sum(AggregateCall& call) {
  if (!is_interval(call.type(0).scalar) && !fit_to("number", call)) return call.mismatch();
  Term term = call.of("sum", call.arguments, type_of_sum(call.type(0)));
  term.traits.may_fail = true;
  return term;
}

/// Spark sums integers as doubles, and divides a sum of decimals exactly.
Term average(AggregateCall& call) {
  Translator& translator = call.translator;
  const Scalar type = call.type(0).scalar;
  const Term value = type.id == TypeId::decimal ? call.arguments[0] : translator.cast(call.arguments[0], float64);
  const Terms both{call.of("sum", {value}, type_of_sum(value.type)),
                   call.of("count", {translator.repeated(value)}, int64)};
  if (type.id != TypeId::decimal) return translator.spelled("($1 / $2)", both, float64);
  constexpr Kernel kernel = [](const Row& row) -> Outcome {
    return calculate({row[0].units(), row.types[0].scalar.scale}, '/', {row[1].units(), 0}, row.result.scalar.scale)
        .value_or(too_many_units);
  };
  return translator.computed(
      "avg", kernel, both,
      decimal(std::min(type.precision + 4, max_decimal_precision), std::min(type.scale + 4, max_decimal_precision)));
}

/// `min` and `max` of an array or a struct go by its key, as `min_by` and `max_by` do.
Term extreme_value(AggregateCall& call) {
  const Term& key = call.arguments.back();
  if (call.arguments.size() == 1 && !key.type.is_nested()) return call.of(call.name, {key}, key.type);
  return call.of(call.name.starts_with("min") ? "arg_min_null" : "arg_max_null",
                 {call.arguments[0], call.translator.comparable(key)}, call.type(0));
}

Term first_or_last(AggregateCall& call) {
  const Term& value = call.arguments[0];
  if (call.arguments.size() == 2)
    call.ignores_nulls = call.translator.constant_of(call.arguments[1], boolean, call.name).value_or(0).units() != 0;
  const std::string function = call.name.starts_with("last") ? "last" : "first";
  if (call.is_over_window) return call.of(function + "_value", {value}, value.type);
  return call.of(function, {value}, value.type,
                 std::exchange(call.ignores_nulls, false) ? is_there(call, value) : raw(""));
}

/// The result has no nulls, and is never null.
Term collected(AggregateCall& call) {
  const Term& value = call.arguments[0];
  call.is_distinct = call.is_distinct || call.name == "collect_set";
  call.ignores_nulls = false;
  const Type type = Type::array(value.type);
  const Term list = call.translator.call("array_compact", {call.of("list", {value}, type)});
  return typed(call.translator.spelled("coalesce($1, [])", {list}, type));
}

Term joined_rows(AggregateCall& call) {
  const bool has_separator =
      call.arguments.size() == 2 && !(call.arguments[1].constant && call.arguments[1].constant->is_null());
  return call.of("string_agg", {call.arguments[0], has_separator ? call.arguments[1] : constant_term("", string)},
                 string);
}

std::vector<double> reals_of(const Values& items) {
  std::vector<double> reals;
  for (const Value& item : items) {
    if (!item.is_null()) reals.push_back(item.real());
  }
  return reals;
}

/// This is Spark's formula, whose last digits differ from those of the engine's.
Outcome percentiles(const Row& row) {
  std::vector<double> reals = reals_of(row.items(0));
  if (reals.empty()) return std::nullopt;
  std::sort(reals.begin(), reals.end(), [](double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); });
  Values results;
  for (const Value& share : row.result.is_nested() ? std::span(row.items(1)) : row.values.subspan(1)) {
    if (share.is_null() || !(share.real() >= 0 && share.real() <= 1))
      return invalid_argument("A percentile is not from 0 to 1", "Write 0.9 for 90%");
    const double position = static_cast<double>(reals.size() - 1) * share.real();
    const double below = reals[static_cast<std::size_t>(position)];
    const double above = reals[static_cast<std::size_t>(std::ceil(position))];
    results.emplace_back(
        below == above ? below : (std::ceil(position) - position) * below + (position - std::floor(position)) * above);
  }
  return row.result.is_nested() ? Value(std::move(results)) : results[0];
}

Term percentile(AggregateCall& call) {
  Translator& translator = call.translator;
  const Term share = call.arguments.size() == 1 ? constant_term(0.5, float64) : call.arguments[1];
  const Type type = share.type.is_nested() ? Type::array(float64) : float64;
  if (!casts_implicitly(share.type, type) || share.traits.reads_columns) return call.mismatch();
  const bool picks = call.name != "percentile" && call.name != "percentile_cont" && call.name != "median";
  // Each row of a window would get a list of its own, so the engine's function does that.
  if (picks || call.is_over_window) {
    const Term value =
        picks && call.name != "percentile_disc" ? call.arguments[0] : translator.cast(call.arguments[0], float64);
    const Term shares = translator.cast(share, type);
    return call.of(picks ? "quantile_disc" : "quantile_cont", {value, shares},
                   type.is_nested() ? Type::array(value.type) : value.type);
  }
  const Term list = call.of("list", {translator.cast(call.arguments[0], float64)}, Type::array(float64));
  return translator.computed("percentile", percentiles, {list, translator.cast(share, type)}, type);
}

/// The engine's skewness is that of a sample, and Spark's that of the population.
Term skewness(AggregateCall& call) {
  const Terms parts{call.of("skewness", call.arguments, float64), call.of("count", call.arguments, float64),
                    call.of("var_pop", call.arguments, float64)};
  return call.translator.spelled(
      "(CASE WHEN $3 = 0 THEN NULL WHEN $2 = 2 THEN 0e0 ELSE $1 * ($2 - 2) / sqrt($2 * ($2 - 1)) END)", parts, float64);
}

/// The engine passes over a NaN or an infinity that is the only value.
Term of_population(AggregateCall& call) {
  const Term value = call.name == "skewness"
                         ? skewness(call)
                         : call.of(call.name == "kurtosis" ? "kurtosis_pop" : call.name, call.arguments, float64);
  return call.translator.spelled("(CASE WHEN isfinite($1) THEN $2 ELSE $1 - $1 END)",
                                 {call.of("sum", call.arguments, float64), value}, float64);
}

Term correlation(AggregateCall& call) {
  const Terms& both = call.arguments;
  const Term spread = call.translator.spelled(
      "sqrt($1 * $2)", {call.of("regr_sxx", both, float64), call.of("regr_syy", both, float64)}, float64);
  const Term quotient = call.translator.call("/", {call.of("regr_sxy", both, float64), spread});
  return call.translator.spelled("(CASE WHEN $1 > 1 THEN $2 END)", {call.of("regr_count", both, int64), quotient},
                                 float64);
}

Term neighbour(AggregateCall& call) {
  Terms& given = call.arguments;
  if (given.size() > 1)
    given[1] = constant_term(call.translator.constant_of(given[1], int32, call.name).value_or(0), int32);
  if (given.size() == 3 && !casts_implicitly(call.type(2), call.type(0)) &&
      !common_type(call.type(0), call.type(2), Promotion::of_numbers))
    return call.mismatch();
  if (given.size() == 3) given[2] = call.translator.gathered(given[2], call.type(0));
  return call.of(call.name, given, call.type(0));
}

/// Gives the rule for a function that the engine has by another name.
template <const std::string_view& Name>
Term renamed(AggregateCall& call) {
  return call.of(std::string(Name), call.arguments, call.result);
}

constexpr std::string_view every = "bool_and";
constexpr std::string_view some = "bool_or";
constexpr std::string_view deviation = "stddev_samp";

constexpr std::string_view grouping = "grouping";

}  // namespace

Term AggregateCall::sql_of(const std::string& function, const Terms& operands, const Type& type,
                           const Term& only) const {
  Terms conditions;
  for (const Term* condition : {&filter, &only}) {
    if (!condition->sql.empty()) conditions.push_back(*condition);
  }
  const Term where = conditions.empty() ? raw("") : translator.spelled(" FILTER (WHERE $*)", conditions, {}, " AND ");
  return translator.spelled(
      std::string(is_distinct ? "$1(DISTINCT " : "$1(") + (ignores_nulls ? "$2$3 IGNORE NULLS)$4$5" : "$2$3)$4$5"),
      {raw(function), translator.spelled("$*", operands, {}), order, where, window}, type);
}

Term AggregateCall::of(const std::string& function, const Terms& operands, const Type& type, const Term& only) const {
  Term term = sql_of(function, operands, type, only);
  // The engine computes it before the expression around it, so no CASE there can keep it from failing.
  term.traits = {.reads_columns = true, .aggregates = !is_over_window || term.traits.aggregates};
  return typed(std::move(term));
}

const Aggregate* find_aggregate(const std::string& name) {
  static const std::vector<Aggregate> all{
      {"count", "any...", count},
      {"count_if", "boolean",
       +[](AggregateCall& call) { return call.of("count", {call.spelled("nullif($1, false)", boolean)}, int64); }},
      {"sum", "any", sum},
      {"avg mean", "number", average},
      {"min max", "any", extreme_value},
      {"min_by max_by", "any, any", extreme_value},
      {"first first_value last last_value any_value", "any, boolean!?", first_or_last},
      {"collect_list collect_set array_agg", "any", collected},
      {"listagg string_agg", "string, string?", joined_rows},
      {"bool_and every", "boolean -> boolean", renamed<every>},
      {"bool_or any some", "boolean -> boolean", renamed<some>},
      {"bit_and bit_or bit_xor", "any -> first",
       +[](AggregateCall& call) { return is_integer(call.result.scalar) ? alike(call) : call.mismatch(); }},
      {"mode", "any -> first", alike},
      {"median", "number", percentile},
      {"percentile percentile_cont percentile_disc", "number, any", percentile},
      {"percentile_approx approx_percentile", "number, any, bigint?", percentile},
      {"std stddev stddev_samp", "double -> double", renamed<deviation>},
      {"variance var_samp", "double -> double", alike},
      {"stddev_pop var_pop skewness kurtosis", "double -> double", of_population},
      {"corr", "double, double", correlation},
      {"covar_pop covar_samp", "double, double -> double", alike},

      {"grouping", "any -> tinyint", alike},
      {"grouping_id", "any, any... -> bigint", renamed<grouping>},
      {"row_number rank dense_rank", "-> int", alike, true},
      {"percent_rank cume_dist", "-> double", alike, true},
      {"ntile", "int! -> int", alike, true},
      {"lag lead", "any, int?, any?", neighbour, true},
      {"nth_value", "any, int", neighbour, true},
  };
  static const std::map<std::string, const Aggregate*> by_name = [] {
    std::map<std::string, const Aggregate*> found;
    for (const Aggregate& aggregate : all) {
      for (const std::string& one : split_text(aggregate.names, ' ')) found[one] = &aggregate;
    }
    return found;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

}}}}  // namespace widen
