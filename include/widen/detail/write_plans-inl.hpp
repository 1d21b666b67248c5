// The definitions of write_plans.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/reconcile.hpp"
#include "widen/write_plans.hpp"

#include "widen/detail/rules/assignment_casts.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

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

inline Error cannot_merge(const Path& path, const Type& held, const Type& given, const std::string& remedy) {
  return input_error(errors::delta_failed_to_merge_fields,
                     path_text(path) + " is " + to_ddl(held) + " in the table, and " + to_ddl(given) + " in the rows",
                     remedy);
}

WIDEN_API Result<WritePlan> plan_by_name(const Schema& table, const Schema& rows, WriteRules rules,
                                         const char* error_class, const char* remedy) {
  Reconciled both = reconcile(table, {adopted(Field{"", Type::structure(rows.fields)}).type.fields});
  if (!both.conflicts.empty()) {
    const Conflict& first = both.conflicts[0];
    return cannot_merge(
        first.path, first.left, first.right,
        rules.rows_are_untyped ? "Add FORMAT_OPTIONS ('inferSchema' = 'true')" : "Give the rows the table's type");
  }
  WritePlan plan{std::move(both.schema), std::move(both.changes)};
  for (const Change& change : plan.changes) {
    if (!widens_stored_values(change) || (rules.merge_schema && rules.widen_types)) continue;
    return cannot_merge(change.path, change.from, change.to,
                        std::string("To widen it, set ") + (rules.merge_schema ? "" : "mergeSchema=true") +
                            (rules.merge_schema || rules.widen_types ? "" : " and ") +
                            (rules.widen_types ? "" : "either delta.enableTypeWidening=true or widenBy=rewrite"));
  }
  const TextMap<std::size_t> index = index_fields(plan.schema.fields);
  for (const Field& field : rows.fields) {
    const Field& column = plan.schema.fields[index.at(fold_case(field.name))];
    plan.assignments.push_back({{column.name}, plan.assignments.size(), field.type, column.type});
  }
  if (plan.changes.empty() || rules.merge_schema) return plan;
  const std::size_t more = plan.changes.size() - 1;
  return input_error(error_class,
                     "The rows would change the table's schema (" + plan.changes[0].to_string() +
                         (more == 0 ? ")" : "; and " + std::to_string(more) + " more)"),
                     remedy);
}

WIDEN_API Result<WritePlan> plan_append(const Schema& table, const Schema& rows, WriteRules rules) {
  return plan_by_name(table, rows, rules, errors::delta_metadata_mismatch, "Set mergeSchema=true");
}

WIDEN_API Result<WritePlan> plan_merge_star(const Schema& table, const Schema& source, WriteRules rules) {
  if (table.fields.empty()) return without_columns();
  for (const Field& column : table.fields) {
    if (rules.merge_schema || find_field(source.fields, column.name) != nullptr) continue;
    return input_error(errors::delta_merge_unresolved_expression,
                       "The source has no column " + ddl_name(column.name) + ", which * needs",
                       "List the columns, or write MERGE WITH SCHEMA EVOLUTION");
  }
  Assigner assigner(table, rules, errors::delta_merge_unresolved_expression);
  for (std::size_t i = 0; i < source.fields.size(); ++i) {
    const Field& value = source.fields[i];
    if (rules.merge_schema || find_field(table.fields, value.name) != nullptr)
      WIDEN_TRY(assigner.assign({value.name}, i, value, true));
  }
  return std::move(assigner.plan);
}

WIDEN_API Result<WritePlan> plan_merge(const Schema& table, const Schema& source, const std::vector<Path>& columns,
                                       const Schema& values, WriteRules rules) {
  if (table.fields.empty()) return without_columns();
  if (columns.size() != values.fields.size())
    return wrong_arity(errors::delta_insert_column_arity_mismatch, columns.size(), values.fields.size());
  Assigner assigner(table, rules, errors::delta_merge_unresolved_expression);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].empty())
      return usage_error(errors::delta_merge_unresolved_expression, "A path is empty", "Name a column");
    Path in_source = columns[i];
    WIDEN_TRY(assigner.assign(columns[i], i, values.fields[i], find_path(source.fields, in_source) != nullptr));
  }
  return std::move(assigner.plan);
}

WIDEN_API Result<WritePlan> plan_copy(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                      WriteRules rules) {
  if (match.by_name) {
    return plan_by_name(table, rows, rules, errors::copy_into_schema_mismatch_with_target_table,
                        "Add COPY_OPTIONS ('mergeSchema' = 'true'), or see to the option header");
  }
  std::vector<std::string> names = match.columns;
  for (const Field& column : table.fields) {
    const bool is_computed =
        column.metadata.contains("delta.generationExpression") || column.metadata.contains("delta.identity.start");
    if (match.columns.empty() && !is_computed) names.push_back(column.name);
  }
  if (names.size() != rows.fields.size())
    return wrong_arity(errors::copy_into_column_arity_mismatch, names.size(), rows.fields.size());
  return Assigner(table, rules, errors::unresolved_column_with_suggestion).assign_all(names, rows);
}

}  // namespace detail

WIDEN_API Result<WritePlan> plan_insert(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                        WriteRules rules) {
  if (table.fields.empty()) return detail::without_columns();
  std::vector<std::string> names = match.by_name ? detail::names_of(rows.fields) : match.columns;
  if (names.empty()) {
    names = detail::names_of(table.fields);
    while (rules.merge_schema && names.size() < rows.fields.size()) names.push_back(rows.fields[names.size()].name);
  }
  if (names.size() != rows.fields.size()) {
    return detail::wrong_arity(
        names.size() < rows.fields.size() ? errors::too_many_data_columns : errors::not_enough_data_columns,
        names.size(), rows.fields.size());
  }
  return detail::Assigner(table, rules, errors::unresolved_column_with_suggestion).assign_all(names, rows);
}

}}  // namespace widen
