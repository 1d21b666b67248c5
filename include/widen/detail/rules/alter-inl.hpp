// The definitions of alter.hpp.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/rules/alter.hpp"
#include "widen/reconcile.hpp"

#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Status place_column(std::vector<Field>& fields, Field field, const ColumnPosition& position) {
  if (find_field(fields, field.name) != nullptr)
    return input_error(errors::field_already_exists, "There is a column " + ddl_name(field.name), "Take another name");
  auto place = position.is_first ? fields.begin() : fields.end();
  if (position.after) {
    const Field* const before = find_field(fields, *position.after);
    if (before == nullptr)
      return unresolved_column(errors::unresolved_column_with_suggestion, {*position.after}, fields);
    place = fields.begin() + (before - fields.data()) + 1;
  }
  fields.insert(place, std::move(field));
  return {};
}

/// Takes a column out, and lets `put_back` have it with the fields that are left and its place among them.
template <class PutBack>
Result<WritePlan> lift_column(Schema schema, Path path, PutBack put_back) {
  WIDEN_ASSIGN(std::vector<Field>* const siblings, siblings_of(schema, path));
  WIDEN_ASSIGN(Field* const column, column_at(schema, path));
  std::vector<Field>& fields = *siblings;
  const std::ptrdiff_t index = column - fields.data();
  ColumnPosition place{index == 0};
  if (index != 0) place.after = (column - 1)->name;
  Field field = std::move(*column);
  fields.erase(fields.begin() + index);
  WIDEN_TRY(put_back(fields, std::move(field), place));
  return WritePlan{std::move(schema), {}};
}

WIDEN_API Result<WritePlan> plan_add_column(Schema table, const Path& path, Field column,
                                            const ColumnPosition& position) {
  WIDEN_ASSIGN(std::vector<Field>* const siblings, siblings_of(table, path));
  if (!column.nullable) {
    return input_error(errors::delta_not_null_column_not_found, "A new column cannot be NOT NULL",
                       "Add it, fill it, and then SET NOT NULL");
  }
  column.name = path.back();
  const Change change{ChangeKind::added, path, {}, column.type};
  WIDEN_TRY(place_column(*siblings, std::move(column), position));
  return WritePlan{std::move(table), {change}};
}

WIDEN_API Result<WritePlan> plan_change_type(Schema table, Path path, const Type& type, WriteRules rules) {
  WIDEN_ASSIGN(Field* const found, column_at(table, path));
  Field& column = *found;
  const Type before = column.metadata.erase(undecided_key) != 0 ? Type() : column.type;
  if (to_ddl(before) == to_ddl(type)) return WritePlan{std::move(table), {}};
  const bool widens = !before.is_nested() && widens_to(before.scalar, type.scalar);
  if (before != void_type && (!widens || !rules.widen_types)) {
    return input_error(
        errors::delta_unsupported_alter_table_change_col_op,
        path_text(path) + " cannot go from " + to_ddl(before) + " to " + to_ddl(type),
        widens ? "Set the table property delta.enableTypeWidening first"
               : "Only a scalar can change, and only to a wider type; otherwise replace the table from a query");
  }
  column.type = type;
  return WritePlan{std::move(table), {{ChangeKind::widened, std::move(path), before, type}}};
}

WIDEN_API Result<WritePlan> plan_move_column(Schema table, Path path, const ColumnPosition& position) {
  return lift_column(std::move(table), std::move(path),
                     [&](std::vector<Field>& fields, Field column, const ColumnPosition& old) {
                       const bool moves = position.is_first || position.after;
                       return place_column(fields, std::move(column), moves ? position : old);
                     });
}

WIDEN_API Result<WritePlan> plan_rename_column(Schema table, Path path, const std::string& name) {
  return lift_column(std::move(table), std::move(path),
                     [&](std::vector<Field>& fields, Field column, const ColumnPosition& old) {
                       column.name = name;
                       return place_column(fields, std::move(column), old);
                     });
}

WIDEN_API Result<WritePlan> plan_drop_column(Schema table, Path path) {
  return lift_column(std::move(table), std::move(path),
                     [](const std::vector<Field>& left, const Field& column, const ColumnPosition&) -> Status {
                       if (!left.empty()) return {};
                       return input_error(errors::cannot_drop_all_columns,
                                          ddl_name(column.name) + " is the last one left", "Drop what holds it");
                     });
}

}}}  // namespace widen
