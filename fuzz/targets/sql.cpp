// The SQL parser and the translator: what they hand to the engine is one statement, with whole quotes and brackets and
// no comment. The translator computes what has only constants, so this also runs widen's own functions.
#include "oracles/oracles.hpp"
#include "sql/parser.hpp"
#include "translator/binder.hpp"
#include "widen/testing/trial.hpp"

namespace {

using namespace widen::detail;

/// Reads the text as the engine would.
bool stays_in_its_place(std::string_view sql) {
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < sql.size() && depth >= 0; ++at) {
    const std::string_view rest = sql.substr(at);
    if (rest[0] == '\'' || rest[0] == '"') {
      // A letter before the quote would make it another kind of string.
      if (at != 0 && is_letter(sql[at - 1])) return false;
      at = sql.find(rest[0], at + 1);
      if (at == std::string_view::npos) return false;
    } else if (rest[0] == ';' || rest.starts_with("--") || rest.starts_with("/*") || rest.starts_with("$$")) {
      return false;
    }
    depth += (rest[0] == '(' ? 1 : 0) - (rest[0] == ')' ? 1 : 0);
  }
  return depth == 0 && valid_utf8_prefix(sql) == sql.size() && sql.find('\0') == std::string_view::npos;
}

/// Every table has the same columns here. The calls that only the engine knows are refused, so none is needed.
std::string check_query(const Query& query, std::size_t tables) {
  const widen::Schema columns =
      widen::parse_ddl(
          "k INT, s STRING, `a\"$1` DECIMAL(38,2), t TIMESTAMP, l ARRAY<STRUCT<x: DOUBLE>>, m MAP<STRING, DATE>")
          .value();
  const spark::EngineProbe no_engine = [](const std::string& /*sql*/) { return widen::Error(); };
  const widen::Result<spark::Translation> translation =
      spark::translate(query, std::vector<QueryInput>(tables, {columns, {}}), {}, no_engine);
  return !translation || stays_in_its_place(translation->table.sql)
             ? ""
             : "this could change the query around it: " + translation->table.sql;
}

std::string check_script(std::string_view script) {
  const widen::Result<std::vector<Statement>> statements = parse_sql(script);
  if (!statements) return statements.error().line == 0 ? "an error has no place" : "";
  std::string fault;
  for (const Statement& statement : *statements) {
    const auto* const select = std::get_if<SelectStatement>(&statement.body);
    if (select != nullptr && fault.empty()) fault = check_query(select->query, statement.relations.size());
  }
  return fault;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return widen::testing::verdict(check_script(widen::testing::as_text(bytes, size)));
}
