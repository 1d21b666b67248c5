#include "delta/constraints.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "delta/protocol.hpp"
#include "delta/text_lengths.hpp"
#include "expressions/query_parser.hpp"
#include "io/libraries.hpp"
#include "io/recipe_json.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/not_null.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

struct Constraint {
  std::string name;
  std::string condition;
  bool is_invariant = false;

  std::string described() const { return name + " (" + printable(condition) + ")"; }
};

/// An invariant is the older form of a CHECK. It stands in the metadata of a field, as JSON inside a JSON string.
void add_invariants(const std::vector<Field>& fields, std::vector<Constraint>& constraints) {
  for (const Field& field : fields) {
    add_invariants(field.type.fields, constraints);
    const auto found = field.metadata.find(invariant_key);
    if (found == field.metadata.end()) continue;
    simdjson::dom::parser parser;
    std::string_view condition;
    const bool is_read =
        parser.parse(json_text_value(found->second))["expression"]["expression"].get(condition) == simdjson::SUCCESS;
    constraints.push_back({"of " + ddl_name(field.name), is_read ? std::string(condition) : found->second, true});
  }
}

std::vector<Constraint> constraints_of(const Metadata& metadata) {
  std::vector<Constraint> constraints;
  for (const auto& [key, text] : metadata.properties) {
    if (key.starts_with(constraint_prefix))
      constraints.push_back({ddl_name(key.substr(constraint_prefix.size())), text});
  }
  add_invariants(metadata.schema.fields, constraints);
  return constraints;
}

/// Its rows are the first that breaks a constraint, behind the position of that constraint. A condition that is null
/// counts as broken, as in Delta.
Result<Rows> find_broken_row(const Schema& table, std::span<const Constraint> constraints, const BatchSource& next,
                             const Libraries& libraries) {
  Expressions cases;
  for (const Constraint& constraint : constraints) {
    WIDEN_ASSIGN(Expression condition, parse_expression(constraint.condition));
    cases.push_back(call_of("if", {std::move(condition), truth_literal(false), truth_literal(true)}));
    cases.push_back({Expression::Is::number, std::to_string(cases.size() / 2)});
  }
  const Expression broken = call_of("case", std::move(cases));
  Query query = select_of({broken, star_of()}, input_item(0), call_of("isnotnull", {broken}));
  query.limit = {Expression::Is::number, "1"};
  return run_query(libraries, query,
                   {{table,
                     [table, next] {
                       return Rows{table, next};
                     }}},
                   {.place = QueryPlace::definition});
}

/// Finds the constraint that cannot be translated, by trying each without rows. If all can, the failure was a row's.
Error blamed_on_constraint(const Error& failure, const Schema& table, const std::vector<Constraint>& constraints,
                           const Libraries& libraries) {
  for (const Constraint& constraint : constraints) {
    const Result<Rows> tried = find_broken_row(table, {&constraint, 1}, source_of({}), libraries);
    if (tried) continue;
    const Error& cause = tried.error();
    if (cause.error_class == errors::unresolved_column_with_suggestion ||
        cause.error_class == errors::missing_feature || cause.kind == ErrorKind::interrupted)
      return cause;
    return input_error(
        errors::delta_unsupported_expression_check_constraint,
        "widen cannot judge the constraint " + constraint.described() + " as Spark does: " + cause.message,
        constraint.is_invariant ? copy_remedy(table)
                                : "Write it with Spark's functions that the manual lists. If the table has it already, "
                                  "take it away by ALTER TABLE with DROP CONSTRAINT " +
                                      constraint.name);
  }
  return failure;
}

}  // namespace

Status check_constraints(const Metadata& metadata, const BatchSource& next, const Libraries& libraries,
                         const std::function<Status(RecordBatch&)>& consume) {
  const std::vector<Constraint> constraints = constraints_of(metadata);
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
    if (!constraints.empty()) for_query.arrays = rows.copy();
    WIDEN_TRY(consume(**batch));
    return std::optional(std::move(for_query));
  };
  if (constraints.empty()) return drain(checked);
  const Result<Rows> broken = find_broken_row(metadata.schema, constraints, checked, libraries);
  if (!broken) return blamed_on_constraint(broken.error(), metadata.schema, constraints, libraries);
  const auto refuse = [&](RecordBatch& batch) -> Status {
    constexpr std::size_t most_shown = 300;
    std::vector<Array>& columns = batch.arrays.children;
    const std::string constraint = constraints[static_cast<std::size_t>(columns[0].units(0))].described();
    columns.erase(columns.begin());
    const std::string row = JsonPrinter(Type::structure(metadata.schema.fields), batch.arrays).json(0);
    return input_error(errors::delta_violate_constraint_with_values,
                       "The constraint " + constraint + " fails for " + std::string(utf8_prefix(row, most_shown)),
                       "Mend the row, or drop the constraint");
  };
  WIDEN_TRY(for_each_batch(broken->next, refuse));
  return drain(checked);  // The engine reads no row for a condition that always holds.
}

}}}  // namespace widen
