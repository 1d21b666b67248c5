#include "sql/differences.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "widen/detail/types/names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

struct Difference {
  std::string_view names;  ///< Separated by spaces.
  std::string_view call;   ///< Its arguments, as the spelling names them.
  bool (*applies)(const SqlArguments&);
  std::string_view what;
  std::string_view spelling;  ///< This spelling gives Spark's answer. It is empty if there is none.
};

bool always(const SqlArguments& /*arguments*/) { return true; }

template <std::size_t Count>
bool has_count(const SqlArguments& arguments) {
  return arguments.size() == Count;
}

bool starts_with_any(SqlTokens tokens, std::initializer_list<std::string_view> words) {
  return !tokens.empty() && std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return equal_ignoring_case(tokens[0].value, word);
  });
}

bool has_token(SqlTokens tokens, std::string_view word) {
  return std::any_of(tokens.begin(), tokens.end(), [&](const SqlToken& token) { return SqlCursor::is(token, word); });
}

bool may_be_pattern(const SqlArguments& arguments) {
  if (arguments.size() != 2) return false;
  const SqlTokens separator = arguments[1];
  return separator.size() != 1 || separator[0].kind != SqlKind::text ||
         separator[0].value.find_first_of("\\^$.|?*+()[]{}") != std::string::npos;
}

bool is_of_weekday(const SqlArguments& arguments) { return starts_with_any(arguments[0], {"dow", "dayofweek"}); }
bool is_of_second(const SqlArguments& arguments) {
  return starts_with_any(arguments[0], {"second", "seconds", "sec", "secs", "s"});
}
bool starts_at_zero(const SqlArguments& arguments) {
  return arguments.size() == 3 && starts_with_any(arguments[1], {"0"});
}

template <std::size_t Count>
bool ends_negative(const SqlArguments& arguments) {
  return arguments.size() == Count && starts_with_any(arguments.back(), {"-"});
}

bool joins_array(const SqlArguments& arguments) {
  return std::any_of(arguments.begin() + 1, arguments.end(), [](SqlTokens one) {
    return starts_with_any(one, {"array", "split", "[", "list", "array_agg"});
  });
}

bool counts_items(const SqlArguments& arguments) {
  return arguments.size() == 2 && arguments[1].size() > 2 && SqlCursor::is(arguments[1][0], "(") &&
         SqlCursor::is(arguments[1][2], ",");
}

bool keeps_plus(const SqlArguments& arguments) { return !starts_with_any(arguments[0], {"replace"}); }
bool may_pass_255(const SqlArguments& arguments) {
  const SqlTokens code = arguments[0];
  return !has_token(code, "%") && (code.size() != 1 || code[0].kind != SqlKind::number ||
                                   std::strtoull(code[0].value.c_str(), nullptr, 10) > 255);
}

// clang-format off
constexpr std::array differences{
  Difference{"any_value", "x", always, "passes over nulls", "first(x)"},
  Difference{"array_agg", "x", always, "keeps nulls", "list(x) FILTER (WHERE x IS NOT NULL)"},
  Difference{"array_append", "x, y", always, "takes a null array for an empty one", "CASE WHEN x IS NOT NULL THEN list_append(x, y) END"},
  Difference{"array_contains", "x, y", always, "is false, not null, beside a null item", "CASE WHEN list_contains(x, y) THEN true WHEN list_count(x) = len(x) THEN list_contains(x, y) END"},
  Difference{"array_distinct", "x", always, "drops nulls and loses the order", "list_filter(x, (v, i) -> list_position(x, v) = i)"},
  Difference{"array_intersect", "x, y", always, "drops nulls and loses the order", "list_filter(x, (v, i) -> list_position(x, v) = i AND list_position(y, v) > 0)"},
  Difference{"array_position", "x, y", always, "is null, not 0, for no match", "coalesce(list_position(x, y), 0 * len(x))"},
  Difference{"array_prepend", "x, y", always, "takes the item first", "CASE WHEN x IS NOT NULL THEN list_prepend(y, x) END"},
  Difference{"bit_count", "x", always, "counts the bits of a negative number in its own width", ""},
  Difference{"chr", "x", may_pass_255, "goes on past 255", "chr(x % 256)"},
  Difference{"concat", "x, y", always, "passes over nulls", "x || y"},
  Difference{"concat_ws", "x, y", joins_array, "prints an array in brackets", "array_to_string(y, x)"},
  Difference{"count_if", "x", always, "is null, not 0, for no row", "count(*) FILTER (WHERE x)"},
  Difference{"current_catalog current_database current_schema current_user session_user version", "", always, "tells of the query engine", ""},
  Difference{"date_part datepart extract", "'dow', x", is_of_weekday, "counts from 0 for Sunday", "isodow(x) % 7 + 1"},
  Difference{"date_part datepart extract", "'second', x", is_of_second, "drops the fraction", "microsecond(x) / 1000000"},
  Difference{"dayname", "x", always, "gives the whole name", "date_format(x, 'EEE')"},
  Difference{"dayofweek", "x", always, "counts from 0 for Sunday", "isodow(x) % 7 + 1"},
  Difference{"element_at", "x, y", always, "gives an array", "map_extract_value(x, y)"},
  Difference{"factorial", "x", always, "is 1, not null, below 0", "CASE WHEN x >= 0 THEN (x !) END"},
  Difference{"filter", "x, (v, i) -> y", counts_items, "counts i from 1", "list_filter(x, (v, n) -> list_extract(list_transform(array(n - 1), i -> y), 1))"},
  Difference{"flatten", "x", always, "passes over a null array", "CASE WHEN len(x) > 0 THEN list_reduce(x, (a, b) -> a || b) WHEN len(x) = 0 THEN array() END"},
  Difference{"hash", "x", always, "is another hash", ""},
  Difference{"isnan", "x", always, "is null, not false, for a null", "(x = double 'NaN') IS TRUE"},
  Difference{"kurtosis", "x", always, "is that of a sample", "kurtosis_pop(x)"},
  Difference{"left right", "x, y", ends_negative<2>, "takes a negative length from the other end", "''"},
  Difference{"levenshtein", "x, y", always, "counts bytes, not characters", ""},
  Difference{"listagg string_agg", "x", has_count<1>, "puts commas between the values", "string_agg(x, '')"},
  Difference{"log", "x", has_count<1>, "has the base 10", "ln(x)"},
  Difference{"ltrim", "x, y", has_count<2>, "takes the characters last", "trim(LEADING x FROM y)"},
  Difference{"max_by", "x, y", has_count<2>, "passes over a null x", "arg_max_null(x, y)"},
  Difference{"median", "x", always, "cuts a DECIMAL to its scale", "quantile_cont(CAST(x AS DOUBLE), 0.5)"},
  Difference{"min_by", "x, y", has_count<2>, "passes over a null x", "arg_min_null(x, y)"},
  Difference{"monthname", "x", always, "gives the whole name", "date_format(x, 'MMM')"},
  Difference{"printf", "x, y", always, "is null for a null, and rounds a half to even", ""},
  Difference{"regexp_extract", "x, y", has_count<2>, "gives the whole match", "regexp_extract(x, y, 1)"},
  Difference{"regexp_extract_all", "x, y", has_count<2>, "gives the whole matches", "regexp_extract_all(x, y, 1)"},
  Difference{"regexp_replace", "x, y, z", has_count<3>, R"(replaces only the first match, and takes \\1 for $1)", "regexp_replace(x, y, z, 'g')"},
  Difference{"reverse", "x", always, "keeps a letter and its accent together", "array_to_string(list_reverse(string_split(x, '')), '')"},
  Difference{"rtrim", "x, y", has_count<2>, "takes the characters last", "trim(TRAILING x FROM y)"},
  Difference{"skewness", "x", always, "is that of a sample", "(avg(pow(x, 3)) - 3 * avg(x) * var_pop(x) - pow(avg(x), 3)) / pow(var_pop(x), 1.5)"},
  Difference{"split", "x, y", may_be_pattern, "takes y as plain text", "regexp_split_to_array(x, y)"},
  Difference{"substr substring", "x, 0, y", starts_at_zero, "starts before the first character", "substring(x, 1, y)"},
  Difference{"substr substring", "x, y, z", ends_negative<3>, "goes backwards for a negative length", "''"},
  Difference{"time_bucket", "x, y, z", has_count<3>, "takes only the month of z for buckets of months", ""},
  Difference{"to_binary", "x", always, "gives binary digits", "unhex(x)"},
  Difference{"trim", "x, y", has_count<2>, "takes the characters last", "trim(BOTH x FROM y)"},
  Difference{"typeof", "x", always, "has the query engine's names", ""},
  Difference{"url_decode", "x", keeps_plus, "leaves a plus as it is", "url_decode(replace(x, '+', ' '))"},
  Difference{"url_encode", "x", always, "writes a space as %20", ""},
  Difference{"weekday", "x", always, "counts from 0 for Sunday", "isodow(x) - 1"},
};
// clang-format on

std::string difference_text(const std::string& written, std::string_view what, std::string_view spelling) {
  return written + " " + std::string(what) + ", unlike Spark's" +
         (spelling.empty() ? "" : ". For Spark's answer write " + std::string(spelling));
}

int bracket_step(const SqlToken& token) {
  if (token.kind != SqlKind::sign || token.value.size() != 1) return 0;
  return std::string_view("([{").find(token.value[0]) != std::string_view::npos   ? 1
         : std::string_view(")]}").find(token.value[0]) != std::string_view::npos ? -1
                                                                                  : 0;
}

/// Tells whether an expression is surely a whole number, so that a cast has nothing to round.
bool is_whole(SqlTokens value) {
  if (value.size() > 2 && starts_with_any(value, {"trunc", "floor", "ceil", "ceiling", "round", "count", "length"})) {
    const SqlArguments arguments = arguments_of(value);
    return arguments.size() == 1 && arguments[0].size() + 3 == value.size();
  }
  if (starts_with_any(value, {"-"})) value = value.subspan(1);
  return value.size() == 1 &&
         (SqlCursor::is(value[0], "NULL") || ((value[0].kind == SqlKind::number || value[0].kind == SqlKind::text) &&
                                              value[0].value.find_first_of(".eE") == std::string::npos));
}

/// The last token of some, or the call or the brackets that they end with.
SqlTokens last_operand(SqlTokens tokens) {
  std::size_t count = 0;
  for (int depth = 0; count < tokens.size() && (count == 0 || depth < 0);)
    depth += bracket_step(tokens[tokens.size() - ++count]);
  return tokens.last(std::min(tokens.size(), count + (count > 1 ? 1 : 0)));
}

bool may_round(const SqlCursor& in) {
  const auto names_integer = [](const SqlToken& token) {
    const std::optional<TypeId> id = token.kind == SqlKind::word ? type_named(token.value) : std::nullopt;
    return id && is_integer({*id});
  };
  if (in.sees("::")) return names_integer(in.peek(1)) && !is_whole(last_operand(in.before()));
  if (!in.sees_any({"CAST (", "try_cast ("})) return false;
  const SqlTokens inside = arguments_of(in.rest())[0];
  return inside.size() > 2 && names_integer(inside.back()) && !is_whole(inside.first(inside.size() - 2));
}

}  // namespace

SqlArguments arguments_of(SqlTokens call) {
  SqlArguments arguments;
  std::size_t at = 2;
  std::size_t first = at;
  for (int depth = 0; at < call.size() && (depth += bracket_step(call[at])) >= 0; ++at) {
    if (depth != 0 || !SqlCursor::is(call[at], ",")) continue;
    arguments.push_back(call.subspan(first, at - first));
    first = at + 1;
  }
  arguments.push_back(call.subspan(first, at - first));
  return arguments;
}

std::string difference_at(const SqlCursor& in) {
  if (in.sees("^")) return difference_text("x ^ y", "is a power", "xor(x, y)");
  if (may_round(in)) return difference_text("CAST(x AS INT)", "rounds a fraction", "CAST(trunc(x) AS INT)");
  if (in.sees_any({"LIKE", "ILIKE"}) && in.peek(1).value.find('\\') != std::string::npos && !in.sees("ESCAPE", 2))
    return difference_text("x " + in.peek().value + " y", "takes a backslash as itself",
                           "x " + in.peek().value + R"( y ESCAPE '\\')");
  if (in.peek().kind != SqlKind::word || !in.sees("(", 1)) return "";
  const std::string name = fold_case(in.peek().value);
  for (const Difference& known : differences) {
    if (known.names.find(name) == std::string_view::npos) continue;
    const std::vector<std::string> names = split_text(known.names, ' ');
    if (std::count(names.begin(), names.end(), name) != 0 && known.applies(arguments_of(in.rest())))
      return difference_text(name + "(" + std::string(known.call) + ")", known.what, known.spelling);
  }
  return "";
}

}}}  // namespace widen
