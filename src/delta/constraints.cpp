#include "delta/constraints.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "delta/protocol.hpp"
#include "delta/text_lengths.hpp"
#include "expressions/check_parser.hpp"
#include "io/libraries.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/not_null.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Error refusal_of_check(const std::string& name, const std::string& text, const Error& cause) {
  if (cause.error_class == errors::unresolved_column_with_suggestion)
    return input_error(cause.error_class, cause.message, cause.remedy);
  return input_error(errors::delta_unsupported_expression_check_constraint,
                     "widen cannot judge the constraint " + ddl_name(name) + " (" + text + ") as Spark does: " +
                         (cause.error_class == errors::unsupported_feature ? "it has " : "") + cause.message,
                     "Write it with what the manual lists for CHECK. If the table has it already, take it away by "
                     "ALTER TABLE with DROP CONSTRAINT " +
                         ddl_name(name));
}

/// The query for the first row that breaks a CHECK constraint.
struct CheckQuery {
  std::string sql;  ///< It is empty if the table has none. Its first column is a position in `described`.
  std::vector<std::string> described;
};

/// A condition that is null counts as broken, as in Delta.
Result<CheckQuery> check_query_of(const Metadata& metadata) {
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
  if (cases.empty()) return CheckQuery();
  return CheckQuery{
      "SELECT CASE" + cases + " END, * FROM " + sql_input(0) + " WHERE CASE" + cases + " END IS NOT NULL LIMIT 1",
      std::move(described)};
}

}  // namespace

Status check_constraints(const Metadata& metadata, const BatchSource& next, const Libraries& libraries,
                         const std::function<Status(RecordBatch&)>& consume) {
  WIDEN_ASSIGN(const CheckQuery query, check_query_of(metadata));
  bool has_ended = false;
  const BatchSource checked = [&]() -> Result<std::optional<RecordBatch>> {
    Result<std::optional<RecordBatch>> batch = has_ended ? std::optional<RecordBatch>() : next();
    has_ended = batch && !*batch;
    if (!batch || !*batch) return batch;
    const Array& rows = (*batch)->arrays;
    WIDEN_TRY(check_not_null(metadata.schema, rows));
    WIDEN_TRY(check_text_lengths(metadata.schema, rows));
    if (!consume) return batch;
    RecordBatch for_query;
    for_query.schema = (*batch)->schema;
    if (!query.sql.empty()) for_query.arrays = rows.copy();
    WIDEN_TRY(consume(**batch));
    return std::optional(std::move(for_query));
  };
  if (query.sql.empty()) return drain(checked);
  WIDEN_ASSIGN(const Rows broken, run_query(libraries, query.sql, {{metadata.schema, [&] {
                                                                      return Rows{metadata.schema, checked};
                                                                    }}}));
  const auto refuse = [&](RecordBatch& batch) -> Status {
    constexpr std::size_t most_shown = 300;
    std::vector<Array>& columns = batch.arrays.children;
    const std::string& constraint = query.described[static_cast<std::size_t>(columns[0].units(0))];
    columns.erase(columns.begin());
    const std::string row = JsonPrinter(Type::structure(metadata.schema.fields), batch.arrays).json(0);
    return input_error(errors::delta_violate_constraint_with_values,
                       "The constraint " + constraint + " fails for " + std::string(utf8_prefix(row, most_shown)),
                       "Mend the row, or drop the constraint");
  };
  WIDEN_TRY(for_each_batch(broken.next, refuse));
  return drain(checked);  // The engine reads no row for a condition that always holds.
}

}}}  // namespace widen
