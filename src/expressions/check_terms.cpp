#include "expressions/check_terms.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Beside a decimal, an integer literal has only its own digits.
Scalar as_decimal(const Term& term) {
  if (!is_integer(term.type.scalar)) return term.type.scalar;
  return decimal(term.literal ? static_cast<int>(term.literal->size()) : integer_digits(term.type.scalar), 0);
}

std::optional<Scalar> common_type(const Terms& terms) {
  const auto has = [&](auto test) {
    return std::any_of(terms.begin(), terms.end(), [&](const Term& term) { return test(term.type.scalar); });
  };
  const bool has_date_time = has(is_temporal);
  const bool has_decimal = has([](Scalar type) { return type.id == TypeId::decimal; });
  std::optional<Scalar> common = void_type;
  for (const Term& term : terms) {
    const Scalar type = has_decimal ? as_decimal(term) : term.type.scalar;
    if (term.type.is_nested() || !common) return std::nullopt;
    if (type == void_type || type == *common || (has_date_time && type == string && term.literal)) continue;
    if (is_temporal(type) && is_temporal(*common)) {
      common = type == timestamp || *common == timestamp ? timestamp : timestamp_ntz;
    } else {
      const bool rounds = is_number(type) && is_number(*common) && (is_floating(type) || is_floating(*common));
      common = rounds ? float64 : join(*common, type);
    }
  }
  return common;
}

/// Spark rounds a result of over 38 digits to no fewer than six decimals, and the engine never rounds.
std::optional<Term> decimal_arithmetic(const Term& left, char sign, const Term& right) {
  const Scalar a = as_decimal(left);
  const Scalar b = as_decimal(right);
  const int scale = sign == '*' ? a.scale + b.scale : std::max(a.scale, b.scale);
  const int digits =
      sign == '*' ? a.precision + b.precision + 1 : std::max(a.precision - a.scale, b.precision - b.scale) + scale + 1;
  if (digits > max_decimal_precision && scale > 6) return std::nullopt;
  const std::string second = cast_sql(right, decimal(max_decimal_precision, b.scale));
  return Term{"(" + cast_sql(left, decimal(max_decimal_precision, a.scale)) + " " + sign + " " + second + ")",
              decimal(std::min(digits, max_decimal_precision), scale)};
}

/// A function whose arguments have fixed types. In its SQL, `$1` and `$2` stand for them.
struct PlainFunction {
  std::string_view names;
  std::array<Scalar, 2> takes;  ///< VOID where it takes fewer.
  Scalar gives;
  std::string_view sql;
};

// Spark's logarithms are null where the engine's fail, and its `trim` takes only the plain space.
constexpr std::array<PlainFunction, 21> plain_functions{{
    {"length,len,char_length,character_length", {string}, int32, "CAST(length($1) AS INT)"},
    {"trim", {string}, string, "trim($1, ' ')"},
    {"ltrim", {string}, string, "ltrim($1, ' ')"},
    {"rtrim", {string}, string, "rtrim($1, ' ')"},
    {"upper,ucase", {string}, string, "upper($1)"},
    {"lower,lcase", {string}, string, "lower($1)"},
    {"startswith", {string, string}, boolean, "starts_with($1, $2)"},
    {"endswith", {string, string}, boolean, "suffix($1, $2)"},
    {"contains", {string, string}, boolean, "contains($1, $2)"},
    {"instr", {string, string}, int32, "CAST(instr($1, $2) AS INT)"},
    {"log,ln", {float64}, float64, "ln(nullif(greatest($1, 0), 0))"},
    {"log10", {float64}, float64, "log10(nullif(greatest($1, 0), 0))"},
    {"sqrt", {float64}, float64, "sqrt($1)"},
    {"isnan", {float64}, boolean, "coalesce(isnan($1), false)"},
    {"year", {date}, int32, "CAST(year($1) AS INT)"},
    {"month", {date}, int32, "CAST(month($1) AS INT)"},
    {"day,dayofmonth", {date}, int32, "CAST(day($1) AS INT)"},
    {"dayofweek", {date}, int32, "CAST(dayofweek($1) + 1 AS INT)"},
    {"datediff", {date, date}, int32, "CAST($1 - $2 AS INT)"},
    {"current_date", {}, date, "CAST(CAST(now() AS TIMESTAMP) AS DATE)"},
    {"current_timestamp,now", {}, timestamp, "CAST(now() AS TIMESTAMP)"},
}};

std::optional<Term> plain_call(const PlainFunction& function, const Terms& arguments) {
  if (std::ssize(arguments) != 2 - std::count(function.takes.begin(), function.takes.end(), void_type))
    return std::nullopt;
  std::string sql(function.sql);
  // The last first, so that no argument's own text is searched.
  for (std::size_t i = arguments.size(); i-- != 0;) {
    const Scalar given = arguments[i].type.scalar;
    const Scalar wanted = function.takes[i];
    if (given != wanted && !(wanted == float64 && is_number(given)) && !(wanted == date && is_temporal(given)))
      return std::nullopt;
    sql.replace(sql.find("$" + std::to_string(i + 1)), 2, cast_sql(arguments[i], wanted));
  }
  return Term{sql, function.gives};
}

/// Spark's case mapping turns some letters into several, as ß into SS, and looks at the neighbours of Σ. Outside Latin,
/// Greek and Cyrillic it depends on the version of Unicode. A text with such a letter fails the write.
std::string with_plain_letters(const std::string& text) {
  const std::string special = R"([\x{DF}\x{130}\x{149}\x{19B}\x{1F0}\x{390}\x{3A3}\x{3B0}\x{1E96}-\x{1E9E}])";
  const std::string rare =
      R"([^\x00-\x{24F}\x{370}-\x{52F}\x{1E00}-\x{1EFF}\x{1F000}-\x{1FAFF}\p{Lo}\p{Lm}\p{Cf}\pM\pN\pP\pS\pZ])";
  return "CASE WHEN regexp_matches(" + text + ", '" + special + "|" + rare +
         "') THEN error('A CHECK has upper or lower, which widen cannot judge as Spark does for a letter of ' || " +
         text + ") ELSE " + text + " END";
}

}  // namespace

std::optional<Term> date_time_term(const std::string& text, Scalar type) {
  const Options iso;
  Classifier classifier(iso);
  Field field{"", type};
  field.declared = true;
  Array value(field.type);
  if (!append_constant(text, field, classifier, value)) return std::nullopt;
  const std::string spelled = JsonPrinter(type == date ? date : timestamp_ntz, value).text(0);
  return Term{(type == date ? "DATE " : "TIMESTAMP ") + quoted_with(spelled, '\''), type};
}

std::string cast_sql(const Term& term, Scalar to) {
  if (term.type == to || to == void_type) return term.sql;
  // The engine's own way from a long decimal to a DOUBLE rounds twice.
  const std::string from = term.type.id() == TypeId::decimal && is_floating(to) ? term.sql + "::VARCHAR" : term.sql;
  return "CAST(" + from + " AS " + engine_type(to == timestamp ? timestamp_ntz : to) + ")";
}

bool unify(Terms& terms) {
  const std::optional<Scalar> common = common_type(terms);
  for (std::size_t i = 0; common && i < terms.size(); ++i) {
    const std::optional<Term> cast = terms[i].type == string && is_temporal(*common)
                                         ? date_time_term(terms[i].literal.value_or(""), *common)
                                         : Term{cast_sql(terms[i], *common), *common};
    if (!cast) return false;
    terms[i] = *cast;
  }
  return common.has_value();
}

std::string joined_sql(const Terms& terms, std::string_view between, std::size_t first) {
  std::vector<std::string> parts;
  for (std::size_t i = first; i < terms.size(); ++i) parts.push_back(terms[i].sql);
  return "(" + join_text(parts, between) + ")";
}

bool all_have_type(const Terms& terms, Scalar type) {
  return std::all_of(terms.begin(), terms.end(),
                     [&](const Term& term) { return term.type == type || term.type == void_type; });
}

std::optional<Term> arithmetic(const Term& left, char sign, const Term& right) {
  if (left.type == date && right.type == int32 && (sign == '+' || sign == '-'))
    return Term{"(" + left.sql + " " + sign + " " + right.sql + ")", date};
  if (!is_number(left.type.scalar) || !is_number(right.type.scalar)) return std::nullopt;
  const bool is_exact = is_exact_number(left.type.scalar) && is_exact_number(right.type.scalar);
  if (is_exact && !(is_integer(left.type.scalar) && is_integer(right.type.scalar)))
    return sign == '/' || sign == '%' ? std::nullopt : decimal_arithmetic(left, sign, right);
  const Scalar type = sign == '/' ? float64 : common_type({left, right}).value_or(float64);
  const std::string second = cast_sql(right, type);
  return Term{"(" + cast_sql(left, type) + " " + sign + " " +
                  (sign == '/' || sign == '%' ? "nullif(" + second + ", 0)" : second) + ")",
              type};
}

std::optional<Term> call(const std::string& name, Terms arguments) {
  const auto is_named = [&](std::string_view names) {
    const std::vector<std::string> list = split_text(names, ',');
    return std::find(list.begin(), list.end(), name) != list.end();
  };
  const Type first = arguments.empty() ? Type() : arguments[0].type;
  if (is_named("upper,ucase,lower,lcase") && first == string) arguments[0].sql = with_plain_letters(arguments[0].sql);
  for (const PlainFunction& function : plain_functions) {
    if (is_named(function.names)) return plain_call(function, arguments);
  }
  const std::size_t count = arguments.size();
  if (name == "abs" && count == 1 && is_number(first.scalar)) return Term{"abs(" + arguments[0].sql + ")", first};
  if (is_named("isnull,isnotnull") && count == 1)
    return Term{"(" + arguments[0].sql + (name == "isnull" ? " IS NULL)" : " IS NOT NULL)"), boolean};
  if (is_named("size,cardinality") && count == 1 && first.is_nested() && first.id() != TypeId::structure)
    return Term{(first.id() == TypeId::map ? "CAST(cardinality(" : "CAST(len(") + arguments[0].sql + ") AS INT)",
                int32};
  if (name == "concat" && count != 0 && all_have_type(arguments, string))
    return Term{joined_sql(arguments, " || "), string};
  // The two count differently from 0 and from the end.
  const auto is_positive = [](const Term& term) { return term.type == int32 && term.literal.value_or("0")[0] != '0'; };
  if (is_named("substring,substr") && (count == 2 || count == 3) && first == string &&
      std::all_of(arguments.begin() + 1, arguments.end(), is_positive))
    return Term{"substring" + joined_sql(arguments, ", "), string};
  if ((name == "coalesce" ? count != 0 : is_named("nvl,ifnull") && count == 2) && unify(arguments))
    return Term{"coalesce" + joined_sql(arguments, ", "), arguments[0].type};
  return std::nullopt;
}

}}}  // namespace widen
