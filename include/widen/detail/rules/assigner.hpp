// Matches the columns of some rows to those of a table, and plans the cast of each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/rules/assignment_casts.hpp"
#include "widen/detail/rules/table_columns.hpp"
#include "widen/write_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error wrong_arity(const std::string& error_class, std::size_t columns, std::size_t values) {
  return input_error(
      error_class,
      "There are " + std::to_string(columns) + " columns to fill, and the rows have " + std::to_string(values),
      "Give one value for each column, or list the columns");
}

class Assigner {
 public:
  /// `unresolved` is the class of the error for a column that the table lacks.
  Assigner(const Schema& table, WriteRules rules, const char* unresolved)
      : plan{table, {}}, rules_(rules), unresolved_(unresolved) {}

  WritePlan plan;

  Status assign(Path path, std::size_t source, const Field& value, bool may_add) {
    Path above(path.begin(), path.end() - 1);
    std::vector<Field>* fields = &plan.schema.fields;
    for (std::string& name : above) {
      Field* const parent = find_field(*fields, name);
      if (parent == nullptr || parent->type.id() != TypeId::structure)
        return unresolved_column(unresolved_, path, *fields);
      name = parent->name;
      fields = &parent->type.fields;
    }
    WIDEN_TRY(fit(*fields, above, {path.back(), value.type, true, value.metadata}, may_add));
    const Field& column = *find_path(plan.schema.fields, path);
    for (const Assignment& other : plan.assignments) {
      const auto ends = std::mismatch(path.begin(), path.end(), other.column.begin(), other.column.end());
      if (ends.first == path.end() || ends.second == other.column.end())
        return input_error(errors::delta_duplicate_columns_found, path_text(path) + " gets two values", "Name it once");
    }
    plan.assignments.push_back({std::move(path), source, value.type, column.type});
    return {};
  }

  /// The value at each position goes to the column of that name.
  Result<WritePlan> assign_all(const std::vector<std::string>& names, const Schema& rows) {
    for (std::size_t i = 0; i < names.size(); ++i) WIDEN_TRY(assign({names[i]}, i, rows.fields[i], true));
    return std::move(plan);
  }

 private:
  /// Changes `fields`, which lie at `above`, as far as the rules allow. What then still differs must be cast.
  Status fit(std::vector<Field>& fields, const Path& above, const Field& value, bool may_add) {
    Field* const column = find_field(fields, value.name);
    const ReconcilePolicy policy{rules_.merge_schema && (may_add || column != nullptr),
                                 rules_.merge_schema && rules_.widen_types};
    Reconciled result =
        reconcile(column == nullptr ? Schema() : Schema{{*column}},
                  {{above.empty() && column == nullptr ? adopted_column(value) : adopted(value)}}, policy);
    for (Conflict& conflict : result.conflicts) {
      const bool is_missing = find_path(result.schema.fields, conflict.path) == nullptr;
      Path parent(conflict.path.begin(), conflict.path.end() - 1);
      conflict.path.insert(conflict.path.begin(), above.begin(), above.end());
      if (is_missing)
        return unresolved_column(unresolved_, conflict.path,
                                 parent.empty() ? fields : find_path(fields, parent)->type.fields);
      if (can_cast(conflict.right.scalar, conflict.left.scalar) || (rules_.null_is_int && conflict.right == int32))
        continue;
      return input_error(
          errors::incompatible_data_for_table_cannot_safely_cast,
          path_text(conflict.path) + " is " + to_ddl(conflict.left) + ", and cannot take " + to_ddl(conflict.right),
          "Cast the value yourself");
    }
    (column == nullptr ? fields.emplace_back() : *column) = std::move(result.schema.fields[0]);
    for (Change& change : result.changes) {
      change.path.insert(change.path.begin(), above.begin(), above.end());
      plan.changes.push_back(std::move(change));
    }
    return {};
  }

  WriteRules rules_;
  const char* unresolved_;
};

}}}  // namespace widen
