// Binds queries: SELECT with its clauses, VALUES, combinations such as UNION, and WITH.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "translator/binder.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

bool has_interval(const Type& type) {
  return is_interval(type.scalar) ||
         std::any_of(type.fields.begin(), type.fields.end(), [](const Field& part) { return has_interval(part.type); });
}

bool reads_table(const Query& query, const std::string& name);

bool reads_table(const FromItem& item, const std::string& name) {
  return (item.kind == FromItem::Is::common_table && fold_case(item.name) == name) ||
         (item.query && reads_table(*item.query, name)) ||
         std::any_of(item.sides.begin(), item.sides.end(),
                     [&](const FromItem& side) { return reads_table(side, name); });
}

bool reads_table(const Query& query, const std::string& name) {
  return (query.from && reads_table(*query.from, name)) ||
         std::any_of(query.branches.begin(), query.branches.end(),
                     [&](const Query& branch) { return reads_table(branch, name); });
}

}  // namespace

Result<Translation> translate(const Query& query, const std::vector<QueryInput>& inputs, const QueryRules& rules,
                              const EngineProbe& engine) {
  Binder binder(inputs, rules, engine);
  Table table = binder.table_of(query, nullptr);
  if (binder.error) return *binder.error;
  for (const Field& column : table.columns) {
    if (has_interval(column.type))
      return input_error(errors::unsupported_data_type,
                         "The query gives an interval as " + cited(column.name) + ", which no table can have",
                         "Write datediff or timestampdiff, or cast it to BIGINT or STRING");
  }
  return Translation{std::move(table), std::move(binder.functions)};
}

Table Binder::table_of(const Query& query, const Scope* outer) {
  if (error) return {};
  const Context around = std::exchange(context_, {&query});
  const std::size_t known = common_tables_.size();
  std::vector<std::string> definitions;
  definitions.reserve(query.common_tables.size());
  for (const FromItem& common_table : query.common_tables)
    definitions.push_back(define(common_table, query.is_recursive, outer));
  std::vector<Table> branches;
  branches.reserve(query.branches.size());
  for (const Query& branch : query.branches) branches.push_back(table_of(branch, outer));
  Table table = query.kind == Query::Is::select   ? select(query, outer)
                : query.kind == Query::Is::values ? values(query, outer)
                                                  : combination(query, std::move(branches));
  if (!definitions.empty())
    table.sql = (query.is_recursive ? "WITH RECURSIVE " : "WITH ") + join_text(definitions, ", ") + " " + table.sql;
  common_tables_.resize(known);
  context_ = around;
  return table;
}

/// In a recursion the first query of the UNION gives the types, which the others must keep to.
std::string Binder::define(const FromItem& common_table, bool may_recur, const Scope* outer) {
  const Query& query = *common_table.query;
  const std::string name = fold_case(common_table.alias[0]);
  const std::string own_name = sql_name("#" + std::to_string(++aliases_) + ".");
  const bool recurs = may_recur && query.combiner == "UNION" && query.branches.size() == 2 &&
                      query.common_tables.empty() && reads_table(query, name);
  Table table = table_of(recurs ? query.branches[0] : query, outer);
  Table defined{own_name};
  for (const Named& column : aliased_source(table, {}, common_table.column_names).columns)
    defined.columns.push_back({column.name, column.term.type});
  common_tables_.push_back({name, defined});
  if (recurs) {
    table = combination(query, {table, table_of(query.branches[1], outer)});
    for (std::size_t i = 0; !error && i < table.columns.size(); ++i) {
      if (!are_alike(table.columns[i].type, defined.columns[i].type))
        mismatch("recursion", {{"", defined.columns[i].type}, {"", table.columns[i].type}});
    }
  }
  return own_name + " AS (" + table.sql + ")";
}

/// An item may use the alias of one before it, where no column of the FROM clause has that name.
Names Binder::select_list(const Query& query, const Names& columns, const Scope* outer) {
  Names items;
  Names aliases;
  const Scope earlier{&aliases, outer};
  const Scope scope{&columns, &earlier};
  if (std::count_if(query.items.begin(), query.items.end(), is_generator) > 1)
    fail(lacking("two generators in one select list", "Give each a LATERAL VIEW"));
  for (const Expression& item : query.items) {
    Names made = item.kind == Expression::Is::star ? expand_star(item, scope)
                 : is_generator(item)              ? generated(item, false, scope)
                                                   : Names{{{}, "", bind(item, scope)}};
    if (!item.aliases.empty() && item.aliases.size() != made.size())
      fail(input_error(errors::query_failed, column_name_of(item) + " makes " + counted(made.size(), "column"),
                       "Give an alias for each"));
    for (std::size_t i = 0; i < made.size() && !error; ++i) {
      items.push_back({{},
                       !item.aliases.empty()                                       ? item.aliases[i]
                       : made[i].name.empty() && item.kind != Expression::Is::star ? column_name_of(item)
                                                                                   : made[i].name,
                       std::move(made[i].term)});
      if (!item.aliases.empty() && !is_generator(item)) aliases.push_back(items.back());
    }
  }
  return items;
}

/// A whole number in GROUP BY or ORDER BY stands for that item of the select list.
std::optional<std::size_t> Binder::position_of(const Expression& key, std::size_t count) {
  if (key.kind != Expression::Is::number || key.text.find_first_not_of("-0123456789") != std::string::npos)
    return std::nullopt;
  const Int128 position = number_literal(key.text).constant.value_or(0).units();
  if (position >= 1 && position <= static_cast<Int128>(count)) return static_cast<std::size_t>(position - 1);
  fail(input_error(errors::query_failed, "The select list has no item " + cited(key.text), "Count from 1"));
  return std::nullopt;
}

/// `plain_keys` gets the keys that are columns, which HAVING takes before an alias of the same name.
Term Binder::group_by(const Query& query, const Names& items, const Scope& scope, Names& plain_keys) {
  Terms groups;
  for (const Named& item : query.grouping == "ALL" ? items : Names()) {
    if (!item.term.traits.aggregates) groups.push_back(item.term);
  }
  for (const Expressions& group : query.groups) {
    Terms keys;
    for (const Expression& key : group) {
      const std::optional<std::size_t> position = position_of(key, items.size());
      keys.push_back(position ? repeated(items[*position].term) : bind(key, scope));

      if (key.kind == Expression::Is::name) plain_keys.push_back({{}, key.names.back(), keys.back()});
    }
    groups.push_back(spelled(query.grouping.empty() ? "$*" : "($*)", keys, {}));
  }
  if (groups.empty()) return raw("");
  return spelled(
      query.grouping.empty() || query.grouping == "ALL" ? " GROUP BY $*" : " GROUP BY " + query.grouping + " ($*)",
      groups, {});
}

/// A key that is an item of the select list is given by its position, so that a random one is not drawn again.
Term Binder::order_by(const Query& query, const Names& items, const Scope& scope) {
  Terms keys;
  const auto add = [&](const Term& key, const Ordering& ordering) {
    const auto item =
        std::find_if(items.begin(), items.end(), [&](const Named& one) { return one.term.sql == key.sql; });
    const bool is_item = item != items.end() && !key.type.is_nested();
    if (is_item || !key.constant)
      keys.push_back(spelled("$1" + direction_of(ordering),
                             {is_item ? raw(std::to_string(item - items.begin() + 1)) : comparable(key)}, {}));
  };
  for (const Ordering& ordering : query.order) {
    const Expression& key = ordering.key;
    std::size_t used = 0;
    const Named* const named =
        key.kind == Expression::Is::name && key.names.size() == 1 ? find_name(key.names, scope, used) : nullptr;
    if (key.kind == Expression::Is::star) {
      for (const Named& item : items) add(item.term, ordering);
    } else if (const std::optional<std::size_t> position = position_of(key, items.size())) {
      add(items[*position].term, ordering);
    } else {
      add(named != nullptr ? named->term : bind(key, scope), ordering);
    }
  }
  return keys.empty() ? raw("") : spelled(" ORDER BY $*", keys, {});
}

Table Binder::select(const Query& query, const Scope* outer) {
  const Source source = query.from ? source_of(*query.from, outer, outer) : Source();
  const Scope of_columns{&source.columns, outer};
  std::string rest = query.from ? " FROM " + source.sql : "";
  if (query.where) rest += " WHERE " + condition(*query.where, of_columns).sql;
  const Names items = select_list(query, source.columns, outer);
  // GROUP BY and QUALIFY take a column before an alias of its name, and HAVING and ORDER BY the other way round.
  const Scope behind_columns{&items, outer, true};
  const Scope columns_first{&source.columns, &behind_columns};
  const Scope aliases_first{&items, &of_columns, true};
  Names plain_keys;
  rest += group_by(query, items, columns_first, plain_keys).sql;
  if (query.having) rest += " HAVING " + condition(*query.having, {&plain_keys, &aliases_first, true}).sql;
  if (query.qualify) rest += " QUALIFY " + condition(*query.qualify, columns_first).sql;
  rest += order_by(query, items, aliases_first).sql;
  for (const auto& [word, count] : {std::pair(" LIMIT ", &query.limit), std::pair(" OFFSET ", &query.offset)}) {
    if (*count) rest += word + text_of(constant_of(bind(**count, {}), int64, word).value_or(0), int64);
  }
  Table table = selected(items, rest);
  if (query.is_distinct) table.sql.insert(std::string_view("SELECT").size(), " DISTINCT");
  return table;
}

Table Binder::values(const Query& query, const Scope* outer) {
  std::vector<Terms> columns(query.rows[0].size());
  for (const Expressions& row : query.rows) {
    if (row.size() != columns.size() || row.empty())
      fail(usage_error(errors::invalid_inline_table_num_columns_mismatch, "The rows of VALUES differ in length",
                       "Mend them"));
    for (std::size_t i = 0; i < row.size() && !error; ++i) columns[i].push_back(bind(row[i], {nullptr, outer}));
  }
  Table table;
  for (Terms& column : columns) {
    if (error || !unify("column of VALUES", column, Promotion::of_numbers)) return {};
    const std::vector<std::string>& aliases = query.rows[0][table.columns.size()].aliases;
    table.columns.push_back(
        {aliases.empty() ? "col" + std::to_string(table.columns.size() + 1) : aliases[0], column[0].type});
  }
  std::vector<std::string> rows(query.rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Terms& column : columns) (rows[row] += rows[row].empty() ? "(" : ", ") += column[row].sql;
    rows[row] += ")";
  }
  table.sql = "VALUES " + join_text(rows, ", ");
  return table;
}

/// BY NAME is the engine's. With it a query that lacks a column has nulls there.
Table Binder::combination(const Query& query, std::vector<Table> branches) {
  if (error) return {};
  Table table{"", branches[0].columns};
  for (const Table& branch : branches) {
    if (!query.is_by_name && branch.columns.size() != table.columns.size())
      fail(input_error(errors::query_failed,
                       "The queries of a " + query.combiner + " differ in their number of columns",
                       "Give each the same columns"));
    for (std::size_t i = 0; i < branch.columns.size() && !error; ++i) {
      Field* column = query.is_by_name ? find_field(table.columns, branch.columns[i].name) : &table.columns[i];
      if (column == nullptr) column = &table.columns.emplace_back(branch.columns[i]);
      const std::optional<Type> common = common_type(column->type, branch.columns[i].type, Promotion::of_texts);
      if (!common) mismatch(query.combiner, {{"", column->type}, {"", branch.columns[i].type}});
      column->type = common.value_or(Type());
    }
  }
  for (const Table& branch : branches) {
    const Source source = aliased_source(branch, {});
    Names items;
    for (std::size_t i = 0; i < table.columns.size() && !error; ++i) {
      const Field* const own =
          query.is_by_name ? find_field(branch.columns, table.columns[i].name) : &branch.columns[i];
      const Term value = own == nullptr ? constant_term({}, {})
                                        : source.columns[static_cast<std::size_t>(own - branch.columns.data())].term;
      items.push_back({{}, "", gathered(value, table.columns[i].type)});
    }
    if (!table.sql.empty()) table.sql += " " + query.combiner + (query.is_distinct ? " " : " ALL ");
    table.sql += "(" + selected(items, " FROM " + source.sql).sql + ")";
  }
  return table;
}

}}}}  // namespace widen
