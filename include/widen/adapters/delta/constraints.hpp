// Enforces a table's NOT NULL, lengths and CHECK constraints.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/delta/protocol.hpp"
#include "widen/adapters/delta/text_lengths.hpp"
#include "widen/adapters/io/libraries.hpp"
#include "widen/columns/json_lines.hpp"
#include "widen/columns/not_null.hpp"
#include "widen/rules/check_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error refusal_of_check(const std::string& name, const std::string& text, const Error& cause) {
  if (cause.error_class == errors::unresolved_column_with_suggestion)
    return input_error(cause.error_class, cause.message, cause.remedy);
  return input_error(errors::delta_unsupported_expression_check_constraint,
                     "widen cannot judge the constraint " + ddl_name(name) + " (" + text + ") as Spark does: " +
                         (cause.error_class == errors::unsupported_feature ? "it has " : "") + cause.message,
                     "Write it with what the manual lists for CHECK. If the table has it already, take it away by "
                     "ALTER TABLE with DROP CONSTRAINT " +
                         ddl_name(name));
}

/// A condition that is null counts as broken, as in Delta.
inline Status check_conditions(const Metadata& metadata, const Array& rows, const Libraries& libraries) {
  std::string cases;
  std::vector<std::string> described;
  for (const auto& [key, text] : metadata.properties) {
    if (!key.starts_with(constraint_prefix)) continue;
    const std::string name = key.substr(constraint_prefix.size());
    const Result<std::string> condition = CheckParser::translate(text, metadata.schema);
    if (!condition) return refusal_of_check(name, text, condition.error());
    cases += " WHEN (" + *condition + " ) IS NOT TRUE THEN " + std::to_string(described.size());
    described.push_back(std::string(name).append(" (").append(text).append(")"));
  }
  if (cases.empty()) return {};
  const Result<Rows> broken = libraries.run_query(
      "SELECT CASE" + cases + " END, * FROM " + sql_input(0) + " WHERE CASE" + cases + " END IS NOT NULL LIMIT 1",
      {{metadata.schema, [&] { return rows_of(metadata.schema, copy_of(metadata.schema, rows)); }}});
  WIDEN_TRY(broken);
  return for_each_batch(broken->next, [&](RecordBatch& batch) -> Status {
    constexpr std::size_t most_shown = 300;
    const std::string& constraint = described[static_cast<std::size_t>(batch.columns.children[0].units(0))];
    batch.columns.children.erase(batch.columns.children.begin());
    const std::string row = JsonPrinter(Type::structure(metadata.schema.fields), batch.columns).json(0);
    return input_error(errors::delta_violate_constraint_with_values,
                       "The constraint " + constraint + " fails for " + std::string(utf8_prefix(row, most_shown)),
                       "Mend the row, or drop the constraint");
  });
}

inline Status check_constraints(const Metadata& metadata, const Array& rows, const Libraries& libraries) {
  WIDEN_TRY(check_not_null(metadata.schema, rows));
  WIDEN_TRY(check_text_lengths(metadata.schema, rows));
  return check_conditions(metadata, rows, libraries);
}

}}}  // namespace widen
