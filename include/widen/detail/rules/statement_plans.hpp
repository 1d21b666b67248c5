// The plans of the other writes: an append, a MERGE and COPY INTO.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/rules/assigner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error cannot_merge(const Path& path, const Type& held, const Type& given, const std::string& remedy) {
  return input_error(errors::delta_failed_to_merge_fields,
                     path_text(path) + " is " + to_ddl(held) + " in the table, and " + to_ddl(given) + " in the rows",
                     remedy);
}

/// Does what `plan_append` does, with the class and the remedy of the error for a change that lacks mergeSchema.
inline Result<WritePlan> plan_by_name(const Schema& table, const Schema& rows, WriteRules rules,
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

/// Rows are matched to columns by name, in any letter case. They may lack columns, and may have narrower types.
inline Result<WritePlan> plan_append(const Schema& table, const Schema& rows, WriteRules rules) {
  return plan_by_name(table, rows, rules, errors::delta_metadata_mismatch, "Set mergeSchema=true");
}

/// `INSERT *` or `UPDATE SET *`. Plan each further clause of the MERGE on the schema that this one gives.
inline Result<WritePlan> plan_merge_star(const Schema& table, const Schema& source, WriteRules rules) {
  if (table.fields.empty()) return without_columns();
  for (const Field& column : table.fields) {
    if (rules.merge_schema || is_filled_by_table(column) || find_field(source.fields, column.name) != nullptr) continue;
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

/// A clause that gives each of `columns` one of `values`. Only a column that the source has too can be added.
inline Result<WritePlan> plan_merge(const Schema& table, const Schema& source, const std::vector<Path>& columns,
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

/// By name the types must agree, as in an append. By position they are cast, and generated columns are passed over.
inline Result<WritePlan> plan_copy(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                   WriteRules rules) {
  if (match.by_name) {
    return plan_by_name(table, rows, rules, errors::copy_into_schema_mismatch_with_target_table,
                        "Add COPY_OPTIONS ('mergeSchema' = 'true'), or see to the option header");
  }
  std::vector<std::string> names = match.columns;
  for (const Field& column : table.fields) {
    if (match.columns.empty() && !is_generated(column) && !is_identity(column)) names.push_back(column.name);
  }
  if (names.size() != rows.fields.size())
    return wrong_arity(errors::copy_into_column_arity_mismatch, names.size(), rows.fields.size());
  return Assigner(table, rules, errors::unresolved_column_with_suggestion).assign_all(names, rows);
}

}}}  // namespace widen
