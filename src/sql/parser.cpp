#include "sql/parser.hpp"

#include <cstdint>
#include <optional>
#include <utility>

#include "sql/parse_definitions.hpp"
#include "sql/parse_writes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

class StatementParser {
 public:
  explicit StatementParser(SqlCursor& cursor) : in_(cursor), queries_(cursor) {}

  Statement parse() {
    Body read = body();
    if (!in_.at_end() && !in_.sees(";")) in_.fail("the end of the statement");
    return {std::move(read), std::move(queries_.relations)};
  }

 private:
  using Body = decltype(Statement::body);
  using Action = TableStatement::Action;

  Body body() {
    WriteParser writes(in_, queries_);
    DefinitionParser definitions(in_, queries_);
    if (queries_.sees_query()) return SelectStatement{queries_.query()};
    if (in_.take("SET")) return set();
    if (in_.take("INSERT")) return writes.insert();
    if (in_.take("MERGE")) return writes.merge();
    if (in_.take("UPDATE")) return writes.update_or_delete(false);
    if (in_.take("DELETE")) return writes.update_or_delete(true);
    if (in_.take("COPY")) return writes.copy();
    if (in_.take("CREATE OR REFRESH STREAMING TABLE") || in_.take("CREATE STREAMING TABLE"))
      return definitions.stream();
    if (in_.take("CREATE")) return definitions.create();
    if (!in_.take("ALTER TABLE")) return maintenance();
    TableName table = in_.table();
    if (in_.sees("DROP FEATURE") && equal_ignoring_case(in_.peek(2).value, "typeWidening")) {
      in_.take("DROP FEATURE");
      in_.next();
      return TableStatement{Action::drop_widening, std::move(table)};
    }
    return AlterStatement{std::move(table), definitions.alter()};
  }

  SetStatement set() {
    SetStatement out{in_.key(), ""};
    in_.hides_tokens = true;
    in_.expect("=");
    out.value = in_.value();
    if (!in_.at_end() && !in_.sees(";")) in_.fail("one value; put it in quotes");
    in_.hides_tokens = false;
    return out;
  }

  TableName table_or_path() { return in_.peek().kind == SqlKind::text ? TableName{{}, in_.text()} : in_.table(); }

  TableStatement maintenance() {
    in_.refuse_any({"USE"}, "Give each table its whole name");
    in_.refuse_any({"DESCRIBE DETAIL", "DESCRIBE EXTENDED"}, "Use DESCRIBE, DESCRIBE HISTORY or SHOW TBLPROPERTIES");
    if (in_.take("MSCK REPAIR TABLE") || in_.take("REPAIR TABLE")) {
      TableStatement out{Action::sync_metadata, in_.table()};
      if (!in_.take("SYNC METADATA"))
        in_.refuse("this REPAIR, since a table's log has all its partitions", "End it with SYNC METADATA");
      return out;
    }
    // A table may be called `history`.
    if ((in_.sees_name(2) || in_.peek(2).kind == SqlKind::text) &&
        (in_.take("DESCRIBE HISTORY") || in_.take("DESC HISTORY"))) {
      TableStatement out{Action::history, table_or_path()};
      if (in_.take("LIMIT")) out.number = in_.count();
      return out;
    }
    if (in_.take("RESTORE")) {
      in_.take("TABLE");
      TableStatement out{Action::restore, in_.table()};
      in_.take("TO");
      const std::optional<std::int64_t> version = queries_.version();
      if (!version) in_.fail("TO VERSION AS OF");
      out.number = static_cast<std::uint64_t>(version.value_or(0));
      return out;
    }
    if (in_.take("OPTIMIZE")) {
      TableStatement out{Action::optimize, table_or_path()};
      in_.refuse_clauses({"WHERE", "ZORDER", "FULL"});
      return out;
    }
    if (in_.take("TRUNCATE TABLE")) return {Action::truncate, in_.table()};
    if (in_.take("SHOW TBLPROPERTIES")) return {Action::show_properties, in_.table()};
    if (in_.take("DROP TABLE")) {
      const bool may_be_absent = in_.take("IF EXISTS");
      return {Action::drop, in_.table(), may_be_absent};
    }
    if (in_.take("DESCRIBE") || in_.take("DESC")) {
      in_.take("TABLE");
      return {Action::describe, in_.table()};
    }
    if (in_.take("REORG")) {
      in_.take("TABLE");
      TableStatement out{Action::purge, in_.table()};
      in_.expect("APPLY ( PURGE )");
      return out;
    }
    if (!in_.take("VACUUM")) in_.fail("a statement");
    TableStatement out{Action::vacuum, table_or_path()};
    if (in_.take("RETAIN")) out.retained_hours = in_.count();
    if (out.retained_hours) in_.expect("HOURS");
    out.is_dry_run = in_.take("DRY RUN");
    return out;
  }

  SqlCursor& in_;
  QueryParser queries_;
};

}  // namespace

Result<std::vector<Statement>> parse_sql(std::string_view script) {
  WIDEN_ASSIGN(std::vector<SqlToken> tokens, SqlLexer(script).tokens());
  SqlCursor cursor(script, std::move(tokens));
  std::vector<Statement> statements;
  while (!cursor.at_end()) {
    if (!cursor.take(";")) statements.push_back(StatementParser(cursor).parse());
  }
  if (cursor.error) return *cursor.error;
  return statements;
}

}}}  // namespace widen
