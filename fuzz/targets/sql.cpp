// The SQL parser: what it hands to the engine is one statement, with whole quotes and brackets and no comment.
#include "oracles/oracles.hpp"
#include "sql/parser.hpp"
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

std::vector<std::string> handed_on(const Statement& statement) {
  if (const auto* const select = std::get_if<SelectStatement>(&statement.body)) return {select->query};
  if (const auto* const create = std::get_if<CreateStatement>(&statement.body)) return {create->query};
  if (const auto* const copy = std::get_if<CopyStatement>(&statement.body)) return {copy->select_list};
  if (const auto* const stream = std::get_if<StreamStatement>(&statement.body)) return {stream->query};
  std::vector<std::string> texts;
  if (const auto* const insert = std::get_if<InsertStatement>(&statement.body)) {
    texts = {insert->query};
    for (const auto& row : insert->values) texts.insert(texts.end(), row.begin(), row.end());
  }
  if (const auto* const merge = std::get_if<MergeStatement>(&statement.body)) {
    texts = {merge->source_query, merge->condition};
    for (const MergeClause& clause : merge->clauses) {
      texts.push_back(clause.condition);
      texts.insert(texts.end(), clause.values.begin(), clause.values.end());
    }
  }
  return texts;
}

std::string check_script(std::string_view script) {
  const widen::Result<std::vector<Statement>> statements = parse_sql(script);
  if (!statements) return statements.error().line == 0 ? "an error has no place" : "";
  for (const Statement& statement : *statements) {
    for (const std::string& text : handed_on(statement)) {
      if (!stays_in_its_place(text)) return "this could change the query around it: " + text;
    }
  }
  return "";
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return widen::testing::verdict(check_script(widen::testing::as_text(bytes, size)));
}
