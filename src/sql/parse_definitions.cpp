#include "sql/parse_definitions.hpp"
#include "widen/detail/rules/computed_columns.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <utility>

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
  if (in_.sees("(")) columns_and_checks(out);
  while (table_clause(out)) continue;
  if (!out.schema.fields.empty() && in_.sees("AS"))
    in_.refuse("a list of columns beside a query", "Name and cast the columns in the query");
  if (in_.take("AS")) out.query = queries_.query();
  return out;
}

StreamStatement DefinitionParser::stream() {
  StreamStatement out{in_.table(), {}};
  const auto refuse = [this](const std::string& what) {
    in_.refuse(
        what + " in a streaming table",
        "Write AS SELECT ... FROM STREAM read_files(...) WHERE ..., one row at a time, and do the rest on the table");
  };
  if (!in_.take("AS SELECT")) refuse("this clause");
  if (in_.sees("DISTINCT")) refuse("DISTINCT");
  const bool selects_all = in_.sees("* FROM");
  Query query;
  query.items = in_.separated([this] { return queries_.select_item(); });
  if (!in_.take("FROM STREAM") || !in_.sees("read_files")) refuse("this source");
  out.files = queries_.own_function();
  query.from = queries_.lateral_views(input_item(0, in_.take("AS") || queries_.sees_alias() ? in_.name() : ""));
  if (in_.take("WHERE")) query.where = queries_.expression();
  if (!in_.at_end() && !in_.sees(";")) refuse("this clause");
  if (!queries_.relations.empty()) refuse("a subquery");
  if (!selects_all || query.where || query.from->kind != FromItem::Is::input) out.query = std::move(query);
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

void DefinitionParser::columns_and_checks(CreateStatement& out) {
  UniqueNames names;
  in_.expect("(");
  do {
    in_.refuse_clauses({"PRIMARY KEY", "FOREIGN KEY"});
    if (in_.sees("CONSTRAINT") && in_.sees("CHECK", 2) && in_.take("CONSTRAINT")) {
      AlterStep step = check();
      out.checks.emplace_back(std::move(step.path[0]), std::move(step.text));
      continue;
    }
    in_.refuse_clauses({"CONSTRAINT"});
    if (!names.reserve(in_.peek().value))
      in_.stop(errors::delta_duplicate_columns_found, "The column " + cited(in_.peek().value) + " is there twice", "");
    out.schema.fields.push_back(column(in_.name()));
  } while (in_.take(","));
  in_.expect(")");
}

Field DefinitionParser::column(std::string name) {
  Field field{std::move(name), string};
  if (in_.take("VARCHAR (")) {
    field.metadata[sized_type_key] = json_string("varchar(" + std::to_string(in_.count()) + ")");
    in_.expect(")");
  } else {
    field.type = in_.type();
  }
  while (true) {
    if (in_.take("NOT NULL")) {
      field.nullable = false;
    } else if (in_.take("COMMENT")) {
      field.metadata["comment"] = json_string(in_.text());
    } else if (!is_filled_by_table(field) && in_.take("DEFAULT")) {
      field.metadata[default_key] = json_string(expression_text());
    } else if (!is_filled_by_table(field) && in_.take("GENERATED")) {
      generation(field);
    } else {
      in_.refuse_clauses({"PRIMARY KEY", "CONSTRAINT", "MASK"});
      return field;
    }
  }
}

void DefinitionParser::generation(Field& column) {
  if (in_.take("ALWAYS AS (")) {
    column.metadata[generation_key] = json_string(expression_text());
    return in_.expect(")");
  }
  const bool takes_values = in_.take("BY DEFAULT");
  if (!takes_values) in_.expect("ALWAYS");
  in_.expect("AS IDENTITY");
  std::int64_t start = 1;
  std::int64_t step = 1;
  if (in_.take("(")) {
    if (in_.take("START WITH")) start = signed_number();
    if (in_.take("INCREMENT BY")) step = signed_number();
    if (in_.take("START WITH")) start = signed_number();
    in_.expect(")");
  }
  column.metadata.insert({{identity_start_key, std::to_string(start)},
                          {identity_step_key, std::to_string(step)},
                          {identity_takes_values_key, takes_values ? "true" : "false"}});
}

std::int64_t DefinitionParser::signed_number() {
  const std::string text = in_.value();
  std::int64_t number = 0;
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size()) in_.fail("a BIGINT before this");
  return number;
}

std::string DefinitionParser::expression_text() {
  const std::size_t begin = in_.peek().begin;
  QueryParser(in_).expression();
  return in_.text_since(begin);
}

AlterStep DefinitionParser::new_column() {
  AlterStep step{AlterStep::Action::add, in_.path(), column(""), position()};
  if (is_filled_by_table(step.column))
    in_.refuse("a new column with DEFAULT or GENERATED, since the old rows would lack its value",
               "Add it plainly, and then ALTER COLUMN with SET DEFAULT. A generated one needs CREATE OR REPLACE TABLE");
  return step;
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
  } else if (in_.take("SET DEFAULT")) {
    step.kind = Action::set_default;
    step.text = expression_text();
  } else if (in_.take("DROP DEFAULT")) {
    step.kind = Action::drop_default;
  } else {
    in_.refuse_any({"SYNC IDENTITY"}, "Run it in Spark or Databricks");
    if (!in_.sees_any({"FIRST", "AFTER"}))
      in_.fail("TYPE, COMMENT, FIRST, AFTER, or SET or DROP with NOT NULL or DEFAULT");
    step.position = position();
  }
  return step;
}

AlterStep DefinitionParser::check() {
  AlterStep step{AlterStep::Action::add_check, {in_.name()}};
  in_.expect("CHECK (");
  step.text = expression_text();
  in_.expect(")");
  return step;
}

}}}  // namespace widen
