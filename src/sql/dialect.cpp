#include "sql/dialect.hpp"

#include <algorithm>

#include "expressions/rounding_guard.hpp"
#include "expressions/union_guard.hpp"
#include "sql/hidden_column.hpp"
#include "sql/own_functions.hpp"
#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string DialectReader::read(Stops stops) {
  std::string text = read_in({}, stops);
  if (text.empty()) in_.fail("an expression");
  return text;
}

std::string DialectReader::select_list(Stops stops) {
  std::string text = read_in({.is_in_select_list = true}, stops);
  if (text.empty()) in_.fail("an expression");
  return text;
}

std::optional<std::int64_t> DialectReader::version() {
  in_.refuse_any({"TIMESTAMP AS OF", "FOR TIMESTAMP AS OF", "@"},
                 "Write VERSION AS OF, with a version from DESCRIBE HISTORY");
  if (!in_.take("VERSION AS OF") && !in_.take("FOR VERSION AS OF")) return std::nullopt;
  return static_cast<std::int64_t>(in_.count());
}

bool DialectReader::names(std::string_view column) const {
  for (const SqlToken& token : statement_) {
    if (SqlCursor::is(token, ";")) break;
    if (token.kind != SqlKind::text && equal_ignoring_case(token.value, column)) return true;
  }
  return false;
}

std::string DialectReader::from_item(std::string& alias) {
  if (in_.sees("( DESCRIBE")) in_.refuse("DESCRIBE inside a query", "Run it as a statement of its own");
  if (in_.sees("(")) {
    const bool is_join = !in_.sees_any({"SELECT", "WITH", "VALUES"}, 1);
    return bracketed({is_join, is_join});
  }
  if (in_.take("VALUES")) return "( " + values() + " )";
  if (in_.sees("STREAM read_files"))
    in_.refuse("STREAM outside CREATE STREAMING TABLE", "Write read_files without STREAM");
  const bool is_ours = in_.sees_any({"read_files (", "cloud_files_state ("});
  const bool is_local = in_.sees_name() && !in_.sees(".", 1) && local_names_.contains(fold_case(in_.peek().value));
  if (is_local) return sql_name(in_.name());
  if (!is_ours && in_.sees_name() && in_.sees("(", 1)) {
    const bool explodes = in_.sees("explode");
    const std::string function = sql_name(in_.name());
    if (explodes) return "( SELECT unnest" + bracketed({}) + " AS col )";
    return function + bracketed({});
  }
  relations.push_back(is_ours ? own_function() : Relation{Relation::Of::table, in_.table()});
  if (!is_ours) alias = relations.back().name.alias();
  if (!is_ours) relations.back().version = version();
  return sql_input(relations.size() - 1);
}

bool DialectReader::sees_alias() const {
  return in_.sees_name() && !in_.sees_any({"WHERE",  "GROUP", "ORDER",  "LIMIT",     "OFFSET",      "HAVING", "QUALIFY",
                                           "WINDOW", "UNION", "EXCEPT", "INTERSECT", "JOIN",        "INNER",  "LEFT",
                                           "RIGHT",  "FULL",  "CROSS",  "NATURAL",   "SEMI",        "ANTI",   "ON",
                                           "USING",  "SET",   "PIVOT",  "UNPIVOT",   "TABLESAMPLE", "LATERAL"});
}

Relation DialectReader::own_function() {
  Relation relation{Relation::Of::files, {}};
  if (in_.take("cloud_files_state ( TABLE (")) {
    relation = {Relation::Of::table_state, in_.table()};
    in_.expect(")");
  } else {
    if (in_.take("cloud_files_state (")) relation.kind = Relation::Of::checkpoint_state;
    if (relation.kind == Relation::Of::files) in_.expect("read_files (");
    relation.name.path = in_.text();
  }
  while (relation.kind == Relation::Of::files && in_.take(",")) {
    std::string key = in_.key();
    in_.expect("=>");
    relation.options.emplace_back(std::move(key), in_.value());
  }
  in_.expect(")");
  relation.offers_metadata = relation.kind == Relation::Of::files && names(metadata_column);
  relation.offers_reason = names("reason");
  return relation;
}

std::string DialectReader::read_in(Level level, Stops stops) {
  std::vector<std::string> pieces;
  if (++depth_ > deepest) in_.fail("less nesting");
  while (!in_.at_end() && !in_.sees_any({")", "]", "}", ";"})) {
    if (level.open_cases == 0 && level.previous != "." && level.previous != "distinct" && in_.sees_any(stops)) break;
    const bool is_plain = in_.peek().kind == SqlKind::word || in_.peek().kind == SqlKind::sign;
    std::string word = is_plain ? fold_case(in_.peek().value) : "";
    const bool is_value = in_.peek().kind != SqlKind::sign || in_.sees_any({"(", "["});
    const bool is_keyword = in_.sees_any({"SELECT", "THEN", "ELSE", "IN", "AND", "OR", "WHEN"});
    if (std::string warning = level.previous == "." ? "" : difference_at(in_);
        !warning.empty() && std::count(warnings.begin(), warnings.end(), warning) == 0)
      warnings.push_back(std::move(warning));
    const bool was_in_list = level.is_in_select_list;
    const bool reads_files = level.expects_table && in_.sees("read_files (");
    pieces.push_back(" " + piece(level));
    if (word == "select") level.list_begin = pieces.size();
    if (was_in_list && !level.is_in_select_list) level.list_end = pieces.size() - 1;
    if (reads_files && !in_.error && relations.back().offers_metadata) hide_metadata(level, pieces);
    level.previous = std::move(word);
    level.follows_value = is_value && !is_keyword;
  }
  --depth_;
  return level.is_recursion ? join_text(pieces, "") : with_guarded_unions(pieces);
}

void DialectReader::hide_metadata(Level& level, std::vector<std::string>& pieces) const {
  if (level.list_end <= level.list_begin) return;
  const std::string& alias = in_.peek(in_.sees("AS") ? 1 : 0).value;
  std::string list;
  for (std::size_t i = level.list_begin; i < level.list_end; ++i) list += std::exchange(pieces[i], {});
  pieces[level.list_begin] = with_hidden_column(list, relations.size() - 1, alias);
}

std::string DialectReader::named(const Level& level, std::string sql, const std::string& name) const {
  const bool starts_item =
      level.previous.empty() || level.previous == "select" || level.previous == "distinct" || level.previous == ",";
  const bool ends_item = in_.at_end() || in_.sees_any({",", "FROM", ")", ";", "UNION"});
  return level.is_in_select_list && starts_item && ends_item && !name.empty() ? sql + " AS " + sql_name(name)
                                                                              : std::move(sql);
}

bool DialectReader::sees_json_path() const {
  std::size_t ahead = 0;
  while (in_.sees_name(ahead) && in_.sees(".", ahead + 1)) ahead += 2;
  return in_.sees_name(ahead) && in_.sees(":", ahead + 1) && (in_.sees_name(ahead + 2) || in_.sees("[", ahead + 2));
}

std::string DialectReader::own_form(const Level& level) {
  const std::size_t begin = in_.peek().begin;
  OwnFunctionReader functions(in_, relations);
  if (!level.is_in_braces && sees_json_path()) {
    std::vector<std::string> names = in_.path();
    for (std::string& name : names) name = sql_name(name);
    std::string last_name;
    std::string sql = functions.path_in(" " + join_text(names, " . "), last_name);
    return named(level, std::move(sql), last_name);
  }
  if (functions.sees_call()) {
    std::string sql = functions.call([this] { return read({","}); });
    return named(level, std::move(sql), in_.text_since(begin));
  }
  if (in_.sees("explode (")) {
    in_.next();
    return named(level, "unnest" + bracketed({}), "col");
  }
  return in_.take("LATERAL VIEW") ? lateral_view() : "";
}

std::string DialectReader::lateral_view() {
  const bool is_outer = in_.take("OUTER");
  if (!in_.sees("explode (")) in_.fail("explode");
  in_.next();
  const std::string items = in_.sees("(") ? bracketed({}) : "";
  const std::string table = sees_alias() && !in_.sees("AS") ? " AS " + sql_name(in_.name()) : "";
  const std::string column = in_.take("AS") || sees_alias() ? in_.name() : "col";
  return std::string(is_outer ? "LEFT " : "") + "JOIN LATERAL ( SELECT unnest" + items + " AS " + sql_name(column) +
         " )" + table + " ON true";
}

std::string DialectReader::bracketed(const Level& level) {
  const std::string open = in_.next().value;
  const std::string close = open == "(" ? ")" : "}";
  const std::string inside = read_in(level, {});
  in_.expect(close);
  return open + inside + " " + close;
}

std::vector<std::string> DialectReader::items(std::string_view close) {
  std::vector<std::string> list;
  in_.next();
  while (!in_.at_end() && !in_.sees(close) && (list.empty() || in_.take(","))) {
    if (!in_.sees(close)) list.push_back(read({","}));
  }
  in_.expect(close);
  return list;
}

std::string DialectReader::bounded(std::string sql) {
  if (sql.size() > 64 * in_.script_size() + 65'536) in_.fail("less nesting");
  return in_.error ? "" : std::move(sql);
}

std::string DialectReader::values() {
  return bounded(guarded_values(in_.separated([this] {
    if (!in_.sees("(")) in_.fail("a row in parentheses");
    return items(")");
  })));
}

std::string DialectReader::array() {
  const bool is_call = !in_.sees("[");
  if (is_call) in_.next();
  const std::vector<std::string> list = items(is_call ? ")" : "]");
  const std::string plain = (is_call ? "list_value (" : "[") + join_text(list, ",") + (is_call ? " )" : " ]");
  return bounded(guarded(plain, list));
}

std::string DialectReader::piece(Level& level) {
  if (std::exchange(level.expects_table, false) && !in_.sees("LATERAL")) {
    std::string alias;
    const std::string item = from_item(alias);
    return alias.empty() || sees_alias() ? item : item + " AS " + sql_name(alias);
  }
  if (in_.sees("[") && level.follows_value)
    in_.refuse("[] on an array or a map", "Write list_extract(array, n), which counts from 1, or map_extract");
  const bool is_definition = level.previous == "as" || level.previous == "materialized";
  if (in_.sees_any({"(", "{"}))
    return bracketed({.is_cast = level.previous.ends_with("cast"),
                      .is_recursion = level.has_recursions && is_definition,
                      .is_in_braces = in_.sees("{")});
  if (level.previous == ".") return token();
  if (std::string own = own_form(level); !own.empty() || in_.error) return own;
  const bool names_type = in_.peek().kind == SqlKind::word && type_named(in_.peek().value);
  const bool is_cast_type = level.previous == "::" || (level.is_cast && level.previous == "as");
  if (names_type && (is_cast_type || in_.peek(1).kind == SqlKind::text)) return engine_type(in_.type());
  if (in_.sees("ARRAY [")) in_.next();
  if (in_.sees_any({"[", "array (", "list_value (", "list_pack ("})) return array();
  if (in_.sees("VALUES (")) {
    follow(level);
    in_.next();
    return values();
  }
  if (in_.sees_any({"named_struct (", "map ("})) return pairs();
  if (level.previous == "*" && in_.take("EXCEPT")) return "EXCLUDE";
  for (const auto& [spark, engine] : respellings) {
    if (!in_.sees(spark)) continue;
    in_.next();
    return std::string(engine);
  }
  follow(level);
  return sees_name_that_engine_reserves(level.previous) ? sql_name(in_.next().value) : token();
}

bool DialectReader::sees_name_that_engine_reserves(const std::string& previous) const {
  const bool is_by_name = in_.sees("BY NAME") && (previous == "union" || previous == "all" || previous == "distinct");
  if (in_.sees("BY")) return !is_by_name && previous != "group" && previous != "order" && previous != "partition";
  return in_.sees_any({"AT", "LAMBDA", "UNPACK"}) && !in_.sees("AT TIME ZONE");
}

void DialectReader::follow(Level& level) {
  if (in_.sees("CASE")) ++level.open_cases;
  if (in_.sees("END") && level.open_cases != 0) --level.open_cases;
  level.has_recursions = level.has_recursions || in_.sees("WITH RECURSIVE");
  level.is_query = level.is_query || in_.sees("SELECT");
  if (in_.sees_any({"SELECT", "VALUES", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "QUALIFY", "WINDOW"}))
    level.is_in_from = false;
  // FROM also stands in `extract(year FROM d)` and in `IS DISTINCT FROM`.
  const bool opens_from = in_.sees("FROM") && level.is_query && level.previous != "distinct";
  level.is_in_from = level.is_in_from || opens_from;
  if (in_.sees("SELECT")) level.is_in_select_list = true;
  if (opens_from || in_.sees_any({"WHERE", "GROUP", "ORDER", "UNION", "INTERSECT", "LIMIT"}))
    level.is_in_select_list = false;
  level.expects_table = opens_from || in_.sees("JOIN") || (level.is_in_from && in_.sees(","));
  const bool may_be_defined =
      level.previous == "with" || level.previous == "recursive" || (level.previous == "," && !level.is_query);
  if (may_be_defined && in_.sees_name() && in_.sees_any({"AS (", "("}, 1))
    local_names_.insert(fold_case(in_.peek().value));
}

std::string DialectReader::pairs() {
  const bool is_map = SqlCursor::is(in_.next(), "map");
  if (is_map && in_.take("( )")) return "map()";
  std::vector<std::string> keys;
  std::vector<std::string> parts;
  const std::vector<std::string> entries = in_.in_parentheses([&] {
    keys.push_back(is_map ? read({","}) : sql_name(in_.text()));
    in_.expect(",");
    return (is_map ? "(" + keys.back() + " )" : keys.back()) + " :" + parts.emplace_back(read({","}));
  });
  const std::string plain = "{ " + join_text(entries, ", ") + " }";
  return is_map ? bounded(guarded(guarded("MAP " + plain, keys), parts)) : plain;
}

std::string DialectReader::token() {
  const SqlKind kind = in_.peek().kind;
  if (kind == SqlKind::number) return number();
  if (kind == SqlKind::quoted_name) return sql_name(in_.name());
  const std::string& value = in_.next().value;
  if (kind == SqlKind::bytes) return "unhex(" + quoted_with(value, '\'') + ")";
  return kind == SqlKind::text ? quoted_with(value, '\'') : value;
}

std::string DialectReader::number() {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> suffixes{
      {{"", ""}, {"bd", ""}, {"y", "TINYINT"}, {"s", "SMALLINT"}, {"l", "BIGINT"}, {"f", "FLOAT"}, {"d", "DOUBLE"}}};
  const std::string text = fold_case(in_.peek().value);
  const std::string digits = text.substr(0, text.find_first_not_of("0123456789.e+-"));
  const auto suffix = std::find_if(suffixes.begin(), suffixes.end(),
                                   [&](const auto& known) { return known.first == text.substr(digits.size()); });
  if (suffix == suffixes.end() || !(is_digit(digits.back()) || digits.back() == '.') ||
      std::count(digits.begin(), digits.end(), '.') > 1) {
    in_.fail("a number");
    return "";
  }
  if (digits.find('e') == std::string::npos &&
      std::count_if(digits.begin(), digits.end(), is_digit) > max_decimal_precision)
    in_.refuse("a number of over 38 digits", "Write it as a string, or with an exponent for a DOUBLE");
  in_.next();
  return suffix->second.empty() ? digits : "CAST(" + digits + " AS " + std::string(suffix->second) + ")";
}

}}}  // namespace widen
