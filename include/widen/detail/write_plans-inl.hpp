// The definitions of write_plans.hpp.
#pragma once

#include <string>
#include <vector>

#include "widen/detail/rules/assigner.hpp"
#include "widen/write_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

WIDEN_API Result<WritePlan> plan_insert(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                        WriteRules rules) {
  if (table.fields.empty()) return detail::without_columns();
  std::vector<std::string> names = match.by_name ? detail::names_of(rows.fields) : match.columns;
  if (names.empty()) {
    names = detail::names_of(table.fields);
    while (names.size() > rows.fields.size() && detail::is_filled_by_table(table.fields[names.size() - 1]))
      names.pop_back();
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
