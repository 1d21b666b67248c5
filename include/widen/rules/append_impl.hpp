// The definitions of append.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/base/result.hpp"
#include "widen/rules/append.hpp"
#include "widen/rules/reconcile.hpp"
#include "widen/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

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

}  // namespace detail

WIDEN_API Result<WritePlan> plan_append(const Schema& table, const Schema& rows, WriteRules rules) {
  return detail::plan_by_name(table, rows, rules, errors::delta_metadata_mismatch, "Set mergeSchema=true");
}

}}  // namespace widen
