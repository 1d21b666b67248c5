#include "translator/translator.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "translator/times.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Runs a kernel with what it remembers from row to row.
struct KernelRun {
  std::string name;
  Kernel kernel;
  std::vector<Type> types;
  Type result;
  Nulls nulls;
  std::pair<std::string, std::any> memory{};

  Outcome on_row(const Values& values) {
    if (nulls == Nulls::give_null && std::any_of(values.begin(), values.end(), std::mem_fn(&Value::is_null)))
      return std::nullopt;
    Outcome outcome = kernel({name, values, types, result, memory});
    if (outcome && !fits(*outcome, result.scalar))
      outcome =
          input_error(errors::arithmetic_overflow, "The result of " + name + " is too large for " + type_text(result),
                      "Cast the operands to a wider type");
    if (!outcome && name.starts_with("try_") && outcome.error().kind == ErrorKind::bad_input) return std::nullopt;
    if (outcome && result == float32 && !outcome->is_null())
      return static_cast<double>(static_cast<float>(outcome->real()));
    return outcome;
  }

  Result<Array> operator()(const std::vector<Array>& arguments) {
    Array out(stored_type(result));
    Values values(arguments.size());
    for (std::size_t row = 0; row < arguments[0].size(); ++row) {
      for (std::size_t i = 0; i < values.size(); ++i) read_value(arguments[i], row, values[i]);
      WIDEN_ASSIGN(const Value value, on_row(values));
      append_value(value, out);
      if (out.overflows_offsets())
        return input_error(errors::batch_too_large, "A few results of " + name + " hold more than 2 GiB",
                           "Leave out the largest values");
    }
    return out;
  }
};

std::string bytes_sql(std::string_view bytes) {
  std::string digits;
  for (const char byte : bytes) append_hex_byte(digits, static_cast<unsigned char>(byte));
  return "unhex('" + digits + "')";
}

std::string constant_sql(const Value& value, const Type& type) {
  if (value.is_null()) return type == void_type ? "NULL" : "CAST(NULL AS " + type_sql(type) + ")";
  if (type == binary) return bytes_sql(value.text());
  if (type == string)
    return value.text().find('\0') == std::string::npos ? quoted_with(value.text(), '\'')
                                                        : "decode(" + bytes_sql(value.text()) + ")";
  if (type == boolean) return text_of(value, type);
  if (is_number(type.scalar)) return "CAST('" + text_of(value, type) + "' AS " + type_sql(type) + ")";
  const std::string count = "CAST('" + text_of(value, int64) + (type == date ? "' AS INT)" : "' AS BIGINT)");
  if (type == date) return "(DATE '1970-01-01' + " + count + ")";
  return is_interval(type.scalar) ? count : (type == timestamp ? "make_timestamptz(" : "make_timestamp(") + count + ")";
}

/// Spark reads these words as a time only in a constant.
std::optional<std::int64_t> time_of_word(const Term& value, std::int64_t now) {
  if (value.type != string || !value.constant || value.constant->is_null()) return std::nullopt;
  constexpr std::array<std::string_view, 3> days{"yesterday", "today", "tomorrow"};
  const std::string word = fold_case(trim(value.constant->text()));
  if (word == "epoch" || word == "now") return word == "now" ? now : 0;
  const auto found = std::find(days.begin(), days.end(), word);
  if (found == days.end()) return std::nullopt;
  return (floor_divided(now, micros_per_day) + (found - days.begin()) - 1) * micros_per_day;
}

}  // namespace

void Traits::add(const Traits& other) {
  may_fail = may_fail || other.may_fail;
  is_random = is_random || other.is_random;
  reads_columns = reads_columns || other.reads_columns;
  aggregates = aggregates || other.aggregates;
}

Term constant_term(Value value, const Type& type) {
  std::string sql = constant_sql(value, type);
  return {std::move(sql), type, std::move(value)};
}

Term typed(Term term) {
  term.sql = "CAST(" + term.sql + " AS " + type_sql(term.type) + ")";
  return term;
}

std::optional<Type> common_type(const Terms& terms, Promotion promotion) {
  std::optional<Type> common = Type();
  for (const Term& term : terms) common = common ? common_type(*common, term.type, promotion) : std::nullopt;
  return common;
}

Term Translator::fail(Error cause) {
  if (!error) error = std::move(cause);
  return {};
}

Term Translator::mismatch(const std::string& operation, const Terms& operands) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> types;
  for (const Term& operand : operands) {
    const std::string type = type_text(operand.type);
    if (operands.size() <= most_shown || std::count(types.begin(), types.end(), type) == 0) types.push_back(type);
  }
  return fail(input_error(errors::datatype_mismatch,
                          "widen has no " + operation + " of (" + join_text(types, ", ") + ")",
                          "Give the arguments that Spark takes, with a CAST where a type differs"));
}

Term Translator::spelled(std::string_view pattern, const Terms& operands, const Type& type, std::string_view between) {
  Term term{"", type};
  std::vector<bool> is_used(operands.size());
  const auto append = [&](std::size_t at) {
    constexpr std::size_t longest_sql = std::size_t{64} << 20U;
    if (term.sql.size() + operands[at].sql.size() > longest_sql)
      fail(lacking("a query this large", "Split it into several"));
    if (is_used[at]) repeated(operands[at]);
    is_used[at] = true;
    if (!error) term.sql += operands[at].sql;
    term.traits.add(operands[at].traits);
  };
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$') {
      term.sql += pattern[at];
    } else if (pattern[++at] != '*') {
      append(static_cast<std::size_t>(pattern[at] - '1'));
    } else {
      for (std::size_t i = 0; i < operands.size(); ++i) {
        term.sql += i == 0 ? "" : between;
        append(i);
      }
    }
  }
  return term;
}

Term Translator::repeated(const Term& value) {
  // Repetitions inside one another double the SQL with each level.
  constexpr std::size_t longest_repeated = std::size_t{1} << 20U;
  if (!value.traits.is_random && value.sql.size() <= longest_repeated) return value;
  return fail(lacking(value.traits.is_random ? "a random value in this place" : "an operand this large in this place",
                      "Select it in a subquery, and use its column here"));
}

Term Translator::computed(const std::string& name, Kernel kernel, const Terms& arguments, const Type& result,
                          Nulls nulls) {
  if (error) return {};
  KernelRun run{name, kernel, {}, result, nulls};
  Values constants;
  for (const Term& argument : arguments) {
    run.types.push_back(argument.type);
    if (argument.constant) constants.push_back(*argument.constant);
  }
  if (constants.size() != arguments.size() || result.is_nested())
    return computed_by_column(name, {result, std::move(run)}, arguments);
  Outcome outcome = run.on_row(constants);
  if (outcome) return constant_term(*std::move(outcome), result);
  return computed_by_column("failing " + name, {result, std::move(run), true}, arguments);
}

Term Translator::computed_by_column(const std::string& name, OwnFunction function, const Terms& arguments) {
  const Type result = std::exchange(function.result, stored_type(function.result));
  std::string key = name + ":" + spark_type_name(result);
  for (const Term& argument : arguments) {
    if (is_engine_only(argument.type.scalar)) return mismatch(name, arguments);
    key += "," + spark_type_name(argument.type);
  }
  const auto [entry, is_new] = function_numbers_.emplace(std::move(key), functions.size());
  if (is_new) functions.push_back(std::move(function));
  Term term = spelled(sql_function(entry->second) + "($*)", arguments, result);
  term.traits.may_fail = true;
  return term;
}

std::optional<Term> Translator::cast_by_engine(const Term& value, const Type& to) {
  const Scalar from = value.type.scalar;
  if (value.constant || to.is_nested()) return std::nullopt;
  if (is_temporal(from) && is_temporal(to.scalar) && from != date && to != date)
    return spelled(to == timestamp ? "make_timestamptz(epoch_us($1))" : "make_timestamp(epoch_us($1))", {value}, to);
  const bool is_alike = (is_number(from) && widens_to(from, to.scalar)) || (is_integer(from) && to == string);
  return is_alike ? std::optional(typed(spelled("$1", {value}, to))) : std::nullopt;
}

Term Translator::cast(const Term& value, const Type& to, CastMode mode) {
  if (is_engine_only(to.scalar) ? value.type == to : are_alike(value.type, to))
    return {value.sql, to, value.constant, false, value.traits};
  if (!is_castable(value.type, to)) return mismatch("cast to " + type_text(to), {value});
  if (value.type == void_type && value.constant) return constant_term({}, to);
  // This operand is null too. It stays in the SQL, since it may be an aggregate, or fail.
  if (value.type == void_type) return spelled("(CASE WHEN $1 IS NULL THEN $2 END)", {value, constant_term({}, to)}, to);
  if (const std::optional<std::int64_t> time =
          is_temporal(to.scalar) ? time_of_word(value, rules.now_micros) : std::nullopt)
    return cast(constant_term(*time, timestamp), to);
  if (std::optional<Term> term = cast_by_engine(value, to)) return *std::move(term);
  constexpr Kernel kernel = [](const Row& row) {
    return cast_value(row[0], row.types[0], row.result,
                      row.name == "cast"       ? CastMode::failing
                      : row.name == "try_cast" ? CastMode::trying
                                               : CastMode::lossless);
  };
  return computed(mode == CastMode::failing  ? "cast"
                  : mode == CastMode::trying ? "try_cast"
                                             : "lossless cast",
                  kernel, {value}, to);
}

bool Translator::unify(const std::string& operation, Terms& terms, Promotion promotion) {
  const std::optional<Type> common = common_type(terms, promotion);
  if (!common) mismatch(operation, terms);
  for (std::size_t i = 0; common && i < terms.size(); ++i) terms[i] = gathered(terms[i], *common);
  return !error;
}

Term Translator::comparable(const Term& value) {
  if (!value.type.is_nested()) return value;
  if (!is_comparable(value.type)) return mismatch("comparison", {value});
  return computed(
      "order key", [](const Row& row) -> Outcome { return order_key(row[0]); }, {value}, binary);
}

std::optional<Value> Translator::constant_of(const Term& argument, Scalar type, const std::string& function) {
  const Term term = casts_implicitly(argument.type, type) ? cast(argument, type) : Term();
  if (term.constant && !term.constant->is_null()) return term.constant;
  fail(input_error(errors::datatype_mismatch, function + " needs a constant " + type_text(type) + " here",
                   "Write a literal"));
  return std::nullopt;
}

}}}}  // namespace widen
