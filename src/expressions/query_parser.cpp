#include "expressions/query_parser.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "widen/detail/base/option_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A statement of that many joins or pivots is a tree as deep.
constexpr std::size_t most_joins = 200;

std::size_t depth_of(const FromItem& item) {
  std::size_t depth = 0;
  for (const FromItem& side : item.sides) depth = std::max(depth, depth_of(side));
  return depth + 1;
}

/// Makes the item the left side of a new one.
FromItem above(FromItem item, FromItem::Is kind, SqlCursor& in) {
  if (depth_of(item) > most_joins) in.fail("fewer joins");
  FromItem out{kind};
  out.sides.push_back(std::move(item));
  return out;
}

}  // namespace

bool QueryParser::sees_query() const {
  std::size_t opened = 0;
  while (in_.sees("(", opened)) ++opened;
  if (!in_.sees_any({"SELECT", "WITH", "VALUES", "TABLE"}, opened)) return false;
  // In `((SELECT 1) + 2)` only the inner parentheses hold a query, and so they do in `((SELECT 1) a JOIN b)`.
  for (std::size_t ahead = opened, depth = opened; opened > 1 && in_.peek(ahead).kind != SqlKind::end; ++ahead) {
    depth = depth + (in_.sees("(", ahead) ? 1 : 0) - (in_.sees(")", ahead) ? 1 : 0);
    if (depth >= opened) continue;
    if (!in_.sees_any({")", "UNION", "EXCEPT", "MINUS", "INTERSECT", "ORDER", "LIMIT", "OFFSET"}, ahead + 1))
      return false;
    --opened;
  }
  return true;
}

Query QueryParser::query() {
  return nested([this] {
    const std::size_t outer_names = local_names_.size();
    const bool is_recursive = in_.take("WITH RECURSIVE");
    std::vector<FromItem> tables =
        is_recursive || in_.take("WITH") ? common_tables(is_recursive) : std::vector<FromItem>();
    Query out = combination(false);
    const bool has_end = in_.sees_any({"ORDER BY", "LIMIT", "OFFSET"});
    const bool is_finished = !out.order.empty() || out.limit || out.offset || !out.common_tables.empty();
    if ((has_end && out.kind != Query::Is::select) || ((has_end || !tables.empty()) && is_finished))
      out = select_of({star_of()}, query_item(std::move(out)));
    if (in_.take("ORDER BY")) out.order = orderings();
    if (out.order.size() == 1 && out.order[0].key.kind == Expression::Is::name &&
        fold_case(path_text(out.order[0].key.names)) == "all")
      out.order[0].key = star_of();
    in_.refuse_any({"SORT BY", "CLUSTER BY", "DISTRIBUTE BY"}, "Write ORDER BY");
    if (in_.take("LIMIT") && !in_.take("ALL")) out.limit = expression();
    if (in_.take("OFFSET")) out.offset = expression();
    if (!tables.empty()) out.common_tables = std::move(tables);
    out.is_recursive = out.is_recursive || is_recursive;
    local_names_.resize(outer_names);
    return out;
  });
}

std::vector<FromItem> QueryParser::common_tables(bool is_recursive) {
  return in_.separated([&] {
    FromItem table{.kind = FromItem::Is::query, .alias = {in_.name()}};
    if (in_.sees("(") && !sees_query()) table.column_names = in_.names();
    in_.take("AS");
    if (is_recursive) local_names_.push_back(fold_case(table.alias[0]));
    table.query = subquery("").query;
    local_names_.push_back(fold_case(table.alias[0]));
    return table;
  });
}

/// INTERSECT binds more than UNION and EXCEPT do.
Query QueryParser::combination(bool intersects) {
  const auto branch = [&] { return intersects ? simple_query() : combination(true); };
  Query left = branch();
  for (std::size_t levels = 0; intersects ? in_.sees("INTERSECT") : in_.sees_any({"UNION", "EXCEPT", "MINUS"});) {
    Query next{Query::Is::combination};
    next.combiner = SqlCursor::is(in_.next(), "UNION") ? "UNION" : intersects ? "INTERSECT" : "EXCEPT";
    next.is_distinct = in_.take("DISTINCT") || !in_.take("ALL");
    next.is_by_name = in_.take("BY NAME");
    // A long row of one kind stays one level deep.
    if (levels == 0 || next.combiner != left.combiner || next.is_distinct != left.is_distinct ||
        next.is_by_name != left.is_by_name) {
      if (++levels > most_joins) in_.fail("less nesting");
      next.branches.push_back(std::move(left));
      left = std::move(next);
    }
    left.branches.push_back(branch());
  }
  return left;
}

Query QueryParser::simple_query() {
  if (in_.take("TABLE")) return select_of({star_of()}, unnamed_item());
  if (in_.sees("VALUES")) {
    FromItem rows = from_item();
    return rows.alias.empty() ? *rows.query : select_of({star_of()}, std::move(rows));
  }
  if (!in_.take("(")) return select();
  Query inside = query();
  in_.expect(")");
  return inside;
}

Query QueryParser::values() {
  Query out{Query::Is::values};
  out.rows = in_.separated([this] {
    const bool has_parentheses = in_.sees("(");
    Expression row = expression();
    if (has_parentheses && row.is_call_of("struct")) return std::move(row.parts);
    Expressions one;
    one.push_back(std::move(row));
    return one;
  });
  return out;
}

Query QueryParser::select() {
  Query out;
  in_.expect("SELECT");
  in_.refuse_any({"DISTINCT ON"}, "Number the rows with row_number, and keep the first by QUALIFY");
  out.is_distinct = in_.take("DISTINCT");
  if (!in_.sees_any({"ALL ,", "ALL FROM"})) in_.take("ALL");
  out.items = in_.separated([this] { return select_item(); });
  if (in_.take("FROM")) out.from = from_clause();
  if (in_.take("WHERE")) out.where = expression();
  if (in_.take("GROUP BY")) group_by(out);
  if (in_.take("HAVING")) out.having = expression();
  if (in_.take("WINDOW")) {
    out.windows = in_.separated([this] {
      std::string name = fold_case(in_.name());
      in_.expect("AS");
      return std::pair(std::move(name), window());
    });
  }
  if (in_.take("QUALIFY")) out.qualify = expression();
  return out;
}

Expression QueryParser::select_item() {
  Expression item = expression();
  if (item.kind != Expression::Is::star && (in_.take("AS") || sees_alias()))
    item.aliases = in_.sees("(") ? in_.names() : std::vector{in_.name()};
  return item;
}

void QueryParser::group_by(Query& out) {
  const auto keys = [this] { return in_.separated([this] { return expression(); }); };
  const auto set = [&] {
    if (!in_.take("(")) return Expressions{expression()};
    Expressions all = in_.sees(")") ? Expressions() : keys();
    in_.expect(")");
    return all;
  };
  for (const char* kind : {"ALL", "ROLLUP", "CUBE", "GROUPING SETS"}) {
    if (!in_.take(kind)) continue;
    out.grouping = kind;
    if (out.grouping != "ALL") out.groups = in_.in_parentheses(set);
    return;
  }
  for (Expression& key : keys()) out.groups.emplace_back().push_back(std::move(key));
  out.grouping = in_.take("WITH ROLLUP") ? "ROLLUP" : in_.take("WITH CUBE") ? "CUBE" : "";
}

FromItem QueryParser::from_clause() {
  FromItem left = joins();
  while (in_.take(",")) {
    left = above(std::move(left), FromItem::Is::join, in_);
    left.name = "CROSS";
    left.sides.push_back(joins());
  }
  return lateral_views(std::move(left));
}

FromItem QueryParser::lateral_views(FromItem item) {
  while (in_.take("LATERAL VIEW")) {
    item = above(std::move(item), FromItem::Is::lateral_view, in_);
    item.name = in_.take("OUTER") ? "OUTER" : "";
    item.expressions.push_back(call());
    if (sees_alias() && !in_.sees("AS")) item.alias = {in_.name()};
    if (in_.take("AS") || sees_alias()) item.column_names = in_.separated([this] { return in_.name(); });
  }
  return item;
}

std::optional<std::string> QueryParser::join_kind() {
  std::string kind = "INNER";
  const std::size_t before = in_.before().size();
  for (const char* word : {"INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"}) {
    if (in_.take(word)) kind = word;
  }
  in_.take("OUTER");
  if (in_.before().size() == before && !in_.sees("JOIN")) return std::nullopt;
  in_.expect("JOIN");
  return kind;
}

FromItem QueryParser::joins() {
  FromItem left = pivots(from_item());
  while (true) {
    const bool is_natural = in_.take("NATURAL");
    const std::optional<std::string> kind = join_kind();
    if (!kind) return left;
    left = above(std::move(left), FromItem::Is::join, in_);
    left.name = *kind;
    left.is_natural = is_natural;
    left.sides.push_back(from_item());
    if (in_.take("ON")) {
      left.expressions.push_back(expression());
    } else if (in_.take("USING")) {
      left.shared_names = in_.names();
    }
    left = pivots(std::move(left));
  }
}

FromItem QueryParser::pivots(FromItem item) {
  const auto items = [this] { return in_.in_parentheses([this] { return select_item(); }); };
  if (in_.take("PIVOT (")) {
    item = above(std::move(item), FromItem::Is::pivot, in_);
    item.expressions = in_.separated([this] { return select_item(); });
    in_.expect("FOR");
    item.expressions.push_back(name_of(in_.path()));
    in_.expect("IN");
    item.expressions.push_back(call_of("struct", items()));
  } else if (in_.take("UNPIVOT")) {
    item = above(std::move(item), FromItem::Is::unpivot, in_);
    item.name = !in_.take("EXCLUDE NULLS") && in_.take("INCLUDE NULLS") ? "INCLUDE" : "";
    in_.expect("(");
    const std::string value = in_.name();
    in_.expect("FOR");
    item.shared_names = {in_.name(), value};
    in_.expect("IN");
    item.expressions = items();
  } else {
    return item;
  }
  in_.expect(")");
  return with_alias(std::move(item));
}

FromItem QueryParser::from_item() {
  const bool is_lateral = !in_.sees("LATERAL VIEW") && in_.take("LATERAL");
  FromItem item = unnamed_item();
  item.is_lateral = is_lateral;
  in_.refuse_any({"TABLESAMPLE"}, "Write WHERE rand() < 0.1, or LIMIT");
  return with_alias(std::move(item));
}

FromItem QueryParser::with_alias(FromItem item) {
  if (!in_.take("AS") && !sees_alias()) return item;
  if (item.kind == FromItem::Is::join || item.kind == FromItem::Is::lateral_view)
    item = query_item(select_of({star_of()}, std::move(item)));
  item.alias = {in_.name()};
  if (in_.sees("(")) item.column_names = in_.names();
  return item;
}

FromItem QueryParser::unnamed_item() {
  if (in_.sees("( DESCRIBE")) in_.refuse("DESCRIBE inside a query", "Run it as a statement of its own");
  if (in_.take("VALUES")) return query_item(values());
  if (in_.sees("(") && sees_query()) return {.kind = FromItem::Is::query, .query = subquery("").query};
  if (in_.take("(")) {
    FromItem inside = nested([this] { return joins(); });
    in_.expect(")");
    return inside;
  }
  if (in_.sees("STREAM read_files"))
    in_.refuse("STREAM outside CREATE STREAMING TABLE", "Write read_files without STREAM");
  if (in_.sees_any({"read_files (", "cloud_files_state ("})) {
    relations.push_back(own_function());
    return input_item(relations.size() - 1);
  }
  if (in_.sees_name() && in_.sees("(", 1)) return {.kind = FromItem::Is::function, .expressions = {call()}};
  if (in_.sees_name() && !in_.sees(".", 1) &&
      std::count(local_names_.begin(), local_names_.end(), fold_case(in_.peek().value)) != 0) {
    const std::string name = in_.name();
    return {.kind = FromItem::Is::common_table, .name = name, .alias = {name}};
  }
  const TableName name = in_.table();
  relations.push_back({Relation::Of::table, name, {}, version()});
  return {.input = relations.size() - 1, .alias = name.parts.empty() ? Path{name.path} : name.parts};
}

Relation QueryParser::own_function() {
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

std::optional<std::int64_t> QueryParser::version() {
  in_.refuse_any({"TIMESTAMP AS OF", "FOR TIMESTAMP AS OF", "@"},
                 "Write VERSION AS OF, with a version from DESCRIBE HISTORY");
  if (!in_.take("VERSION AS OF") && !in_.take("FOR VERSION AS OF")) return std::nullopt;
  return static_cast<std::int64_t>(in_.count());
}

bool QueryParser::names(std::string_view column) const {
  for (const SqlToken& token : statement_) {
    if (SqlCursor::is(token, ";")) break;
    if (token.kind != SqlKind::text && equal_ignoring_case(token.value, column)) return true;
  }
  return false;
}

bool QueryParser::sees_alias() const {
  return in_.sees_name() &&
         !in_.sees_any({"FROM",      "WHERE",   "GROUP",      "ORDER",         "LIMIT",   "OFFSET",
                        "HAVING",    "QUALIFY", "WINDOW",     "UNION",         "EXCEPT",  "MINUS",
                        "INTERSECT", "JOIN",    "INNER",      "LEFT",          "RIGHT",   "FULL",
                        "CROSS",     "NATURAL", "SEMI",       "ANTI",          "ON",      "USING",
                        "SET",       "PIVOT",   "UNPIVOT",    "TABLESAMPLE",   "LATERAL", "FOR",
                        "WHEN",      "SORT BY", "CLUSTER BY", "DISTRIBUTE BY", "ASOF",    "POSITIONAL"});
}

}}}  // namespace widen
