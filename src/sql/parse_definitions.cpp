#include "sql/parse_definitions.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "expressions/check_parser.hpp"
#include "sql/hidden_column.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

CreateStatement DefinitionParser::create() {
  CreateStatement out;
  out.replaces = in_.take("OR REPLACE");
  in_.refuse_any({"VIEW", "TEMPORARY", "TEMP", "MATERIALIZED"}, "Use CREATE TABLE ... AS, or name the query in a WITH");
  in_.refuse_any({"EXTERNAL"}, "Write CREATE TABLE delta.`/its/path`");
  in_.refuse_any({"SCHEMA", "DATABASE", "CATALOG"}, "CREATE TABLE a.b.c makes the folders that it needs");
  in_.expect("TABLE");
  out.may_exist = !out.replaces && in_.take("IF NOT EXISTS");
  out.table = in_.table();
  if (in_.sees("(")) {
    UniqueNames names;
    out.schema.fields = in_.in_parentheses([&] {
      in_.refuse_clauses({"CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY"});
      if (!names.reserve(in_.peek().value))
        in_.stop(errors::delta_duplicate_columns_found, "The column " + cited(in_.peek().value) + " is there twice",
                 "");
      return column(in_.name());
    });
  }
  while (table_clause(out)) continue;
  if (!out.schema.fields.empty() && in_.sees("AS"))
    in_.refuse("a list of columns beside a query", "Name and cast the columns in the query");
  if (in_.take("AS")) out.query = dialect_.read();
  return out;
}

StreamStatement DefinitionParser::stream() {
  StreamStatement out{in_.table(), {}};
  const auto refuse = [this](const std::string& what) {
    in_.refuse(
        what + " in a streaming table",
        "Write AS SELECT ... FROM STREAM read_files(...) WHERE ..., one row at a time, and do the rest on the table");
  };
  for (const SqlToken& token : in_.rest().subspan(std::min<std::size_t>(2, in_.rest().size()))) {
    if (SqlCursor::is(token, ";")) break;
    if (SqlCursor::is(token, "SELECT")) refuse("a subquery");
    if (SqlCursor::is(token, "OVER") && !SqlCursor::is(*(&token - 1), "AS")) refuse("a window");
  }
  if (!in_.take("AS SELECT")) refuse("this clause");
  if (in_.sees("DISTINCT")) refuse("DISTINCT");
  const bool selects_all = in_.sees("* FROM");
  std::vector<std::string> items = in_.separated([&] {
    out.has_star = out.has_star || in_.sees("*");
    if (in_.sees_name() && in_.sees_any({",", "FROM"}, 1)) out.plain_columns.push_back(in_.peek().value);
    return dialect_.select_list({",", "FROM"});
  });
  if (!in_.take("FROM STREAM") || !in_.sees("read_files")) refuse("this source");
  out.files = dialect_.own_function();
  const std::string condition = in_.take("WHERE") ? dialect_.read({"GROUP", "ORDER", "LIMIT", "HAVING", "QUALIFY",
                                                                   "UNION", "WINDOW", "OFFSET", "USING", "TABLESAMPLE"})
                                                  : "";
  if (!in_.at_end() && !in_.sees(";")) refuse("this clause");
  if (selects_all && condition.empty()) return out;
  const std::size_t input = dialect_.relations.size();
  out.query = "SELECT" + with_hidden_column(join_text(items, ","), input) + " FROM " + sql_input(input) +
              (condition.empty() ? "" : " WHERE" + condition);
  return out;
}

std::vector<AlterStep> DefinitionParser::alter() {
  using Action = AlterStep::Action;
  std::vector<AlterStep> steps;
  if (in_.take("SET TBLPROPERTIES")) {
    for (auto& [key, value] : in_.settings()) steps.push_back({Action::set_property, {key}, {}, {}, value});
    return steps;
  }
  if (in_.take("UNSET TBLPROPERTIES")) {
    in_.take("IF EXISTS");
    return in_.in_parentheses([this] { return AlterStep{Action::unset_property, {in_.key()}}; });
  }
  if (in_.take("ADD CONSTRAINT")) return {check()};
  if (in_.take("DROP CONSTRAINT")) {
    const bool may_be_absent = in_.take("IF EXISTS");
    return {{Action::drop_check, {in_.name()}, {}, {}, "", may_be_absent}};
  }
  if (in_.take("ADD COLUMNS") || in_.take("ADD COLUMN")) return listed([this] { return new_column(); });
  if (in_.take("DROP COLUMNS") || in_.take("DROP COLUMN")) {
    const bool may_be_absent = in_.take("IF EXISTS");
    return listed([&] { return AlterStep{Action::drop, in_.path(), {}, {}, "", may_be_absent}; });
  }
  if (in_.take("RENAME COLUMN")) {
    Path path = in_.path();
    in_.expect("TO");
    return {{Action::rename, std::move(path), {}, {}, in_.name()}};
  }
  in_.refuse_any({"RENAME TO", "SET LOCATION"}, "Move the table's folder");
  in_.refuse_any({"CLUSTER BY", "REPLACE COLUMNS"}, "Use CREATE OR REPLACE TABLE ... AS with a query");
  in_.refuse_any({"DROP FEATURE"}, "Drop any other feature than typeWidening with Spark");
  if (!in_.take("ALTER") && !in_.take("CHANGE")) in_.fail("ADD, ALTER, DROP, RENAME, SET or UNSET");
  in_.take("COLUMN");
  return in_.separated([this] { return changed_column(); });
}

Field DefinitionParser::column(std::string name) {
  Field field{std::move(name), string};
  if (in_.take("VARCHAR (")) {
    field.metadata[sized_type_key] = json_string("varchar(" + std::to_string(in_.count()) + ")");
    in_.expect(")");
  } else {
    field.type = in_.type();
  }
  field.nullable = !in_.take("NOT NULL");
  if (in_.take("COMMENT")) field.metadata["comment"] = json_string(in_.text());
  if (field.nullable) field.nullable = !in_.take("NOT NULL");
  in_.refuse_clauses({"GENERATED", "DEFAULT", "PRIMARY KEY", "CONSTRAINT", "MASK"});
  return field;
}

bool DefinitionParser::table_clause(CreateStatement& out) {
  in_.refuse_any({"LOCATION"}, "Name the table as delta.`/its/path`");
  in_.refuse_clauses({"CLUSTER BY", "CLUSTERED BY", "OPTIONS"});
  in_.refuse_any({"LIKE", "CLONE", "SHALLOW", "DEEP"},
                 "Write AS SELECT * FROM the other table, with WHERE false for no rows");
  if (in_.take("USING")) {
    if (!in_.take("DELTA")) in_.refuse("tables of another format than Delta", "Write USING DELTA");
  } else if (in_.take("PARTITIONED BY")) {
    out.partition_columns = in_.names();
  } else if (in_.take("COMMENT")) {
    out.comment = in_.text();
  } else if (out.properties.empty() && in_.take("TBLPROPERTIES")) {
    out.properties = in_.settings();
  } else {
    return false;
  }
  return true;
}

ColumnPosition DefinitionParser::position() {
  ColumnPosition place{in_.take("FIRST")};
  if (!place.is_first && in_.take("AFTER")) place.after = in_.name();
  return place;
}

AlterStep DefinitionParser::changed_column() {
  using Action = AlterStep::Action;
  AlterStep step{Action::move, in_.path()};
  if (in_.take("TYPE") || in_.take("SET DATA TYPE")) {
    step.kind = Action::retype;
    step.column.type = in_.type();
  } else if (in_.take("COMMENT")) {
    step.kind = Action::comment;
    step.text = in_.text();
  } else if (in_.take("SET NOT NULL")) {
    step.kind = Action::forbid_nulls;
  } else if (in_.take("DROP NOT NULL")) {
    step.kind = Action::allow_nulls;
  } else {
    if (!in_.sees_any({"FIRST", "AFTER"})) in_.fail("TYPE, COMMENT, FIRST, AFTER, SET NOT NULL or DROP NOT NULL");
    step.position = position();
  }
  return step;
}

AlterStep DefinitionParser::check() {
  AlterStep step{AlterStep::Action::add_check, {in_.name()}};
  in_.expect("CHECK (");
  const std::size_t begin = in_.peek().begin;
  // A CHECK has Spark's meaning, so it is only read to its end here.
  DialectReader(in_).read();
  step.text = in_.text_since(begin);
  in_.expect(")");
  return step;
}

}}}  // namespace widen
