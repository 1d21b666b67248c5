#include "expressions/rounding_guard.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Gives what tells a literal's type from another's: `exact`, `double`, `text`, `truth`, `null`, or the word before its
/// string. Empty for anything else, and for a very long number.
std::string literal_kind(std::string_view item) {
  item = trim(item);
  if (item.starts_with("- ")) item.remove_prefix(2);
  const std::string_view first = item.substr(0, find_in_sql(item, " ", 0, false));
  const std::string_view rest = trim(item.substr(first.size()));
  if (first.empty()) return "";
  if (!rest.empty()) {
    const bool is_typed = (first == "DATE" || first.starts_with("TIMESTAMP")) && rest[0] == '\'' &&
                          find_in_sql(rest, " ", 0, false) == rest.size();
    return is_typed ? std::string(first) : "";
  }
  if (first[0] == '\'') return "text";
  if (is_digit(first[0]) || (first[0] == '.' && first.size() > 1)) {
    if (first.find('e') != std::string_view::npos) return "double";
    // With more than half of a DECIMAL's 38 digits on one side of the point, a neighbour may not fit on the other.
    const std::size_t point = std::min(first.find('.'), first.size());
    return point < 19 && first.size() - point <= 20 ? "exact" : "";
  }
  if (equal_ignoring_case(first, "true") || equal_ignoring_case(first, "false")) return "truth";
  return equal_ignoring_case(first, "null") ? "null" : "";
}

/// Literals of one kind need no guard.
bool may_be_rounded(const std::vector<std::string>& items) {
  std::vector<std::string> kinds;
  for (const std::string& item : items) {
    if (std::string kind = literal_kind(item); kind != "null") kinds.push_back(std::move(kind));
  }
  return kinds.size() > 1 &&
         (kinds[0].empty() || std::count(kinds.begin(), kinds.end(), kinds[0]) != std::ssize(kinds));
}

/// The SQL for an item's own text. A literal's needs no macro, of which thousands are slow to bind.
std::string own_text(const std::string& item) {
  const std::string kind = literal_kind(item);
  if (kind.empty()) return " widen_own(" + item + " )";
  return kind == "text" ? item : kind == "exact" ? " '" + std::string(trim(item)) + "'" : " NULL";
}

}  // namespace

bool has_guard(std::string_view sql) { return sql.find("widen_guard") != std::string_view::npos; }

std::size_t find_in_sql(std::string_view sql, std::string_view mark, std::size_t at, bool skips_brackets) {
  for (std::size_t depth = 0; at < sql.size(); ++at) {
    if (depth == 0 && sql.substr(at).starts_with(mark)) return at;
    const char c = sql[at];
    if (c == '\'' || c == '"') at = std::min(sql.find(c, at + 1), sql.size());
    if (skips_brackets && (c == '(' || c == '[' || c == '{')) ++depth;
    if (depth != 0 && (c == ')' || c == ']' || c == '}')) --depth;
  }
  return sql.size();
}

std::string without_guards(std::string sql) {
  constexpr std::string_view call = "widen_guard(";
  for (std::size_t at = 0; (at = find_in_sql(sql, call, at, false)) != sql.size();) {
    const std::size_t comma = find_in_sql(sql, ",", at + call.size(), true);
    sql.erase(comma, find_in_sql(sql, ")", comma, true) + 1 - comma).erase(at, call.size());
  }
  return sql;
}

std::string guarded(const std::string& gathered, const std::vector<std::string>& items) {
  if (!may_be_rounded(items)) return gathered;
  std::vector<std::string> types;
  std::vector<std::string> owns;
  std::vector<std::string> plain;
  for (const std::string& item : items) {
    plain.push_back(without_guards(item));
    types.push_back("typeof(" + plain.back() + " )");
    owns.push_back(own_text(plain.back()));
  }
  // The types are one text, since the engine would build a list of them again for each row.
  return "widen_guard(" + gathered + ", concat_ws(';', " + join_text(types, ", ") + " ), [ " + join_text(owns, ", ") +
         " ], [" + join_text(plain, ",") + " ] )";
}

std::string guarded_values(std::vector<std::vector<std::string>> rows) {
  const std::size_t width = rows[0].size();
  const bool is_even = std::all_of(rows.begin(), rows.end(), [&](const auto& row) { return row.size() == width; });
  std::vector<std::string> names;
  std::string hidden;
  std::vector<std::string> guards;
  for (std::size_t column = 0; column < width && is_even; ++column) {
    const std::string& name = names.emplace_back("col" + std::to_string(column));
    std::vector<std::string> items;
    items.reserve(rows.size());
    for (const std::vector<std::string>& row : rows) items.push_back(row[column]);
    if (!may_be_rounded(items)) continue;
    for (std::vector<std::string>& row : rows) row.push_back(own_text(without_guards(row[column])));
    hidden.append(", own_").append(name);
    guards.push_back(std::string("widen_guard_one(own_").append(name).append(", ").append(name).append(") = 1"));
  }
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  for (const std::vector<std::string>& row : rows) texts.push_back("(" + join_text(row, ",") + " )");
  std::string values = "VALUES " + join_text(texts, ", ");
  if (guards.empty()) return values;
  const std::string shown = join_text(names, ", ");
  return "SELECT " + shown + " FROM ( " + values + " ) AS valueslist(" + shown + hidden + ") WHERE " +
         join_text(guards, " AND ");
}

}}}  // namespace widen
