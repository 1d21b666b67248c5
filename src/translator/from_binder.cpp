// Binds the items of a FROM clause: tables, joins, lateral views and pivots.
#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "translator/binder.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Spark keeps the declared type of a column that has a CHAR or a VARCHAR at any depth.
bool has_char(const Field& column) {
  const auto sized = column.metadata.find(sized_type_key);
  const std::string_view type = sized == column.metadata.end() ? std::string_view() : sized->second;
  for (std::size_t at = 0; (at = type.find("char(", at + 1)) != std::string_view::npos;) {
    if (!is_letter(type[at - 1])) return true;
  }
  return false;
}

void mark_used(const Expression& expression, Names& columns) {
  for_each_part(expression, [&](const Expression& part) {
    for (Named& column : columns) {
      if (part.kind == Expression::Is::name && column.folded == fold_case(part.names.back())) column.is_in_star = false;
    }
  });
}

std::string label_of(const Expression& item) { return item.aliases.empty() ? column_name_of(item) : item.aliases[0]; }

}  // namespace

Table Binder::selected(const Names& items, const std::string& rest) {
  Table table;
  Terms list;
  for (const Named& item : items) {
    list.push_back(spelled("$1 AS \"" + std::to_string(list.size()) + "\"", {item.term}, {}));
    table.columns.push_back({item.name, item.term.type});
  }
  const Term whole = spelled("$1$2", {spelled("$*", list, {}), raw(rest)}, {});
  table.sql = "SELECT " + whole.sql;
  table.traits = {.may_fail = whole.traits.may_fail, .reads_columns = true};
  return table;
}

/// The engine's names are the true ones as far as they can be, since its messages cite them.
Source Binder::aliased_source(const Table& table, const Path& alias, const std::vector<std::string>& names) {
  if (!names.empty() && names.size() != table.columns.size())
    fail(input_error(errors::query_failed,
                     counted(names.size(), "name") + " cannot stand for " + counted(table.columns.size(), "column"),
                     "Give one for each"));
  const std::string own_alias = sql_name("#" + std::to_string(++aliases_) + ".");
  const Path folded = folded_path(alias);
  Source source;
  UniqueNames unique;
  std::vector<std::string> own_names;
  for (const Field& column : table.columns) {
    const std::string& name = own_names.size() < names.size() ? names[own_names.size()] : column.name;
    own_names.push_back(sql_name(unique.take(name.empty() ? "col" : printable(name))));
    source.columns.push_back(
        {folded, name, {own_alias + "." + own_names.back(), column.type, {}, false, {.reads_columns = true}}});
    source.columns.back().is_padded = has_char(column);
  }
  const bool is_query = table.sql.starts_with("SELECT") || table.sql.starts_with("WITH") ||
                        table.sql.starts_with("VALUES") || table.sql.starts_with('(');
  source.sql =
      (is_query ? "(" + table.sql + ")" : table.sql) + " AS " + own_alias + "(" + join_text(own_names, ", ") + ")";
  return source;
}

Source Binder::input_source(const FromItem& item) {
  const QueryInput& input = inputs_[item.input];
  Source source = aliased_source({sql_input(item.input), input.schema.fields}, item.alias, item.column_names);
  for (Named& column : source.columns)
    column.is_in_star = input.hidden_column.empty() || column.name != input.hidden_column;
  return source;
}

/// `lateral` also has the columns of the items to the left.
Source Binder::source_of(const FromItem& item, const Scope* outer, const Scope* lateral) {
  using Is = FromItem::Is;
  if (error) return {};
  switch (item.kind) {
    case Is::input:
      return input_source(item);
    case Is::common_table: {
      const auto found = std::find_if(common_tables_.rbegin(), common_tables_.rend(),
                                      [&](const CommonTable& known) { return known.name == fold_case(item.name); });
      if (found != common_tables_.rend()) return aliased_source(found->table, item.alias, item.column_names);
      fail(lacking("a recursion that is no UNION of a first query and the rest",
                   "Name " + cited(item.name) + " only behind the UNION"));
      return {};
    }
    case Is::query:
      return aliased_source(table_of(*item.query, item.is_lateral ? lateral : outer), item.alias, item.column_names);
    case Is::function:
      return aliased_source(table_of_function(item.expressions[0], {nullptr, lateral}), item.alias, item.column_names);
    case Is::join:
      return joined(item, outer);
    case Is::pivot:
      return aliased_source(pivoted(item, outer), item.alias, item.column_names);
    case Is::unpivot:
      return unpivoted(item, outer);
    default: {
      Source left = source_of(item.sides[0], outer, lateral);
      const Names added = generated(item.expressions[0], item.name == "OUTER", {&left.columns, outer});
      return with_lateral_view(std::move(left), added, item);
    }
  }
}

Table Binder::table_of_function(const Expression& expression, const Scope& scope) {
  if (is_generator(expression)) return selected(generated(expression, false, scope), "");
  if (expression.text != "range") return table_of_engine(expression, scope);
  Call range{*this, expression.text, bind_all(expression.parts, scope), {}};
  if (!fit_to("bigint, bigint?, bigint?, int?", range)) range.mismatch();
  // A fourth argument only tells Spark how many tasks to make.
  range.arguments.resize(std::min<std::size_t>(range.arguments.size(), 3));
  return {range.spelled("SELECT * FROM range($*)", {}).sql, {{"id", int64}}};
}

/// The rows are made in a select list, which keeps their order and holds none of them back, unlike a lateral join.
Source Binder::with_lateral_view(Source left, const Names& added, const FromItem& view) {
  const std::size_t kept = left.columns.size();
  if (!view.column_names.empty() && view.column_names.size() != added.size())
    fail(input_error(errors::query_failed, "The generator makes " + counted(added.size(), "column"),
                     "Give a name for each"));
  if (error) return {};
  Names columns = std::move(left.columns);
  for (const Named& column : added)
    columns.push_back({view.alias.empty() ? Path() : Path{fold_case(view.alias[0])},
                       view.column_names.empty() ? column.name : view.column_names[columns.size() - kept],
                       column.term});
  Source source = aliased_source(selected(columns, " FROM " + left.sql), {});
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].term = std::move(source.columns[i].term);
  return {std::move(source.sql), std::move(columns)};
}

Source Binder::joined(const FromItem& join, const Scope* outer) {
  Source left = source_of(join.sides[0], outer, outer);
  const Scope left_scope{&left.columns, outer};
  const FromItem& other = join.sides[1];
  if (other.kind == FromItem::Is::function && is_generator(other.expressions[0]) && join.expressions.empty() &&
      (join.name == "CROSS" || join.name == "INNER")) {
    const Names added = generated(other.expressions[0], false, left_scope);
    return with_lateral_view(std::move(left), added, other);
  }
  Source right = source_of(other, outer, &left_scope);
  std::vector<std::string> shared = join.shared_names;
  for (const Named& column : join.is_natural ? left.columns : Names()) {
    const auto is_alike = [&](const Named& candidate) {
      return candidate.is_in_star && !candidate.needs_table && candidate.folded == column.folded;
    };
    if (is_alike(column) && std::any_of(right.columns.begin(), right.columns.end(), is_alike))
      shared.push_back(column.name);
  }
  // The columns that USING names come first, and once.
  Source both;
  Terms conditions{constant_term(true, boolean)};
  for (const std::string& name : shared) {
    const Terms pair{bind_name({name}, {&left.columns}), bind_name({name}, {&right.columns})};
    conditions.push_back(call("=", pair));
    for (Names* side : {&left.columns, &right.columns}) {
      for (Named& column : *side) column.needs_table = column.needs_table || column.folded == fold_case(name);
    }
    both.columns.push_back(
        {{}, name, join.name == "FULL" ? call("coalesce", pair) : pair[join.name == "RIGHT" ? 1 : 0]});
  }
  both.columns.insert(both.columns.end(), left.columns.begin(), left.columns.end());
  const std::size_t left_end = both.columns.size();
  both.columns.insert(both.columns.end(), right.columns.begin(), right.columns.end());
  context_.has_join = true;
  if (!join.expressions.empty()) conditions = {condition(join.expressions[0], {&both.columns, outer})};
  if (join.name == "SEMI" || join.name == "ANTI")
    both.columns.erase(both.columns.begin() + static_cast<std::ptrdiff_t>(left_end), both.columns.end());
  const bool is_plain = join.name == "CROSS" && join.expressions.empty();
  both.sql = "(" + left.sql + " " + (join.name == "CROSS" && !is_plain ? "INNER" : join.name) + " JOIN " + right.sql +
             (is_plain ? "" : spelled(" ON $*", conditions, {}, " AND ").sql) + ")";
  return both;
}

/// The rows are grouped by all the columns that the pivot does not name, and each value of the key filters an
/// aggregate.
Table Binder::pivoted(const FromItem& pivot, const Scope* outer) {
  const Source source = source_of(pivot.sides[0], outer, outer);
  const Scope scope{&source.columns, outer};
  const std::span<const Expression> aggregates = std::span(pivot.expressions).first(pivot.expressions.size() - 2);
  const Expression& key = pivot.expressions[aggregates.size()];
  Names items = source.columns;
  for (const Expression& used : pivot.expressions) mark_used(used, items);
  std::erase_if(items, [](const Named& column) { return !column.is_in_star || column.needs_table; });
  Terms keys;
  for (const Named& column : items) keys.push_back(column.term);
  for (const Expression& value : pivot.expressions.back().parts) {
    for (Expression aggregate : aggregates) {
      const std::string label = label_of(value) + (aggregates.size() == 1 ? "" : "_" + label_of(aggregate));
      if (aggregate.kind != Expression::Is::call || find_aggregate(aggregate.text) == nullptr ||
          (aggregate.clauses && aggregate.clauses->filter))
        fail(lacking("a PIVOT of anything but a plain aggregate", "Compute the rest in a query around it"));
      CallClauses clauses = aggregate.clauses ? *aggregate.clauses : CallClauses();
      clauses.filter = call_of("<=>", {key, value});
      aggregate.clauses = std::make_shared<const CallClauses>(clauses);
      Term term = bind(aggregate, scope);
      // A group without such a row has null, even for a count.
      aggregate = call_of("count", {star_of()});
      aggregate.clauses = std::make_shared<const CallClauses>(CallClauses{.filter = clauses.filter});
      if (is_number(term.type.scalar) || term.type == boolean)
        term = spelled("(CASE WHEN $1 > 0 THEN $2 END)", {bind(aggregate, scope), term}, term.type);
      items.push_back({{}, label, term});
    }
  }
  return selected(items, " FROM " + source.sql + (keys.empty() ? "" : spelled(" GROUP BY $*", keys, {}).sql));
}

Source Binder::unpivoted(const FromItem& unpivot, const Scope* outer) {
  Source source = source_of(unpivot.sides[0], outer, outer);
  Expression stack = call_of("stack", {{Expression::Is::number, std::to_string(unpivot.expressions.size())}});
  for (const Expression& column : unpivot.expressions)
    stack.parts.insert(stack.parts.end(), {text_literal(label_of(column)), column});
  const Names added = generated(stack, false, {&source.columns, outer});
  mark_used(stack, source.columns);
  std::erase_if(source.columns, [](const Named& column) { return !column.is_in_star || column.needs_table; });
  const Source rows = with_lateral_view(std::move(source), added, {.column_names = unpivot.shared_names});
  if (error) return {};
  const std::string only = unpivot.name == "INCLUDE" ? "" : " WHERE " + rows.columns.back().term.sql + " IS NOT NULL";
  return aliased_source(selected(rows.columns, " FROM " + rows.sql + only), unpivot.alias, unpivot.column_names);
}

}}}}  // namespace widen
