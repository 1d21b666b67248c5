// What INSERT, MERGE and COPY INTO do to a table: which value goes to which column, and how the schema changes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/rules/append.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Whether a write may try the cast. It still fails on a value that would overflow or lose digits.
constexpr bool can_cast(Scalar from, Scalar to) {
  if (from == to || from == void_type) return true;
  if (from.id >= TypeId::array || to.id >= TypeId::array || to == void_type) return false;
  return from == string || to == string || (detail::is_number(from) && detail::is_number(to)) ||
         (detail::is_temporal(from) && detail::is_temporal(to));
}

/// How the columns of the rows find those of the table.
struct ColumnMatch {
  bool by_name = false;                ///< Otherwise by position.
  std::vector<std::string> columns{};  ///< The table's column for each position; empty means all, in order.
};

namespace detail {

/// Has the spelling of the schema put into `path`.
template <class Fields>
auto find_path(Fields& fields, Path& path, std::size_t depth = 0) -> decltype(fields.data()) {
  auto* const field = find_field(fields, path[depth]);
  if (field != nullptr) path[depth] = field->name;
  return field == nullptr || depth + 1 == path.size() ? field : find_path(field->type.fields, path, depth + 1);
}

inline Error unresolved_column(const char* error_class, const Path& path, const std::vector<Field>& fields) {
  constexpr std::size_t most_suggested = 5;
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  std::vector<std::string> suggested;
  while (!names.empty() && suggested.size() < most_suggested) {
    const std::string name = nearest(path.back(), names);
    std::erase(names, name);
    suggested.push_back(ddl_name(name));
  }
  return input_error(error_class, "The table has no column " + path_text(path),
                     suggested.empty() ? "Add it first" : "Did you mean one of these: " + join_text(suggested, ", "));
}

inline Error without_columns() {
  return input_error(errors::delta_read_table_without_columns, "The table has no columns yet",
                     "Fill it by COPY INTO with mergeSchema, or add columns");
}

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
    WIDEN_TRY(fit_among(*fields, path.back(), value, above, may_add));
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
  Status fit_among(std::vector<Field>& fields, const std::string& name, const Field& value, Path& path, bool may_add) {
    Field* const column = find_field(fields, name);
    const PathStep step(path, column == nullptr ? name : column->name);
    if (column != nullptr) return fit(*column, value, path);
    if (!rules_.merge_schema || !may_add) return unresolved_column(unresolved_, path, fields);
    fields.push_back(path.size() == 1 ? adopted_column(value) : adopted(value));
    fields.back().name = name;
    plan.changes.push_back({ChangeKind::added, path, {}, fields.back().type});
    return {};
  }

  Status fit(Field& column, const Field& value, Path& path) {
    if (value.type == void_type || is_undecided(value)) return {};
    const bool was_undecided = column.metadata.erase(undecided_key) != 0;
    if (rules_.merge_schema && ((was_undecided && value.type != string) || column.type == void_type)) {
      column.type = adopted(value).type;
      plan.changes.push_back({ChangeKind::widened, path, {}, column.type});
      return {};
    }
    const Scalar joined = join(column.type.scalar, value.type.scalar).value_or(column.type.scalar);
    if (rules_.merge_schema && rules_.widen_types && joined != column.type.scalar) {
      plan.changes.push_back({ChangeKind::widened, path, column.type, joined});
      column.type = joined;
    }
    if (!can_cast(value.type.scalar, column.type.scalar) && !(rules_.null_is_int && value.type == int32)) {
      return input_error(errors::incompatible_data_for_table_cannot_safely_cast,
                         path_text(path) + " is " + to_ddl(column.type) + ", and cannot take " + to_ddl(value.type),
                         "Cast the value yourself");
    }
    for (const Field& part : value.type.fields) WIDEN_TRY(fit_among(column.type.fields, part.name, part, path, true));
    return {};
  }

  WriteRules rules_;
  const char* unresolved_;
};

inline std::vector<std::string> names_of(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

}  // namespace detail

/// A column that gets no value is null. Under `merge_schema`, surplus columns of the rows are added by their names.
inline Result<WritePlan> plan_insert(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                     WriteRules rules) {
  if (table.fields.empty()) return detail::without_columns();
  std::vector<std::string> names = match.by_name ? detail::names_of(rows.fields) : match.columns;
  if (names.empty()) {
    names = detail::names_of(table.fields);
    while (rules.merge_schema && names.size() < rows.fields.size()) names.push_back(rows.fields[names.size()].name);
  }
  if (names.size() != rows.fields.size()) {
    return detail::wrong_arity(names.size() < rows.fields.size()
                                   ? errors::insert_column_arity_mismatch_too_many_data_columns
                                   : errors::not_enough_data_columns,
                               names.size(), rows.fields.size());
  }
  return detail::Assigner(table, rules, errors::unresolved_column_with_suggestion).assign_all(names, rows);
}

/// `INSERT *` or `UPDATE SET *`. Plan each further clause of the MERGE on the schema that this one gives.
inline Result<WritePlan> plan_merge_star(const Schema& table, const Schema& source, WriteRules rules) {
  if (table.fields.empty()) return detail::without_columns();
  for (const Field& column : table.fields) {
    if (rules.merge_schema || detail::find_field(source.fields, column.name) != nullptr) continue;
    return detail::input_error(errors::delta_merge_unresolved_expression,
                               "The source has no column " + detail::ddl_name(column.name) + ", which * needs",
                               "List the columns, or write MERGE WITH SCHEMA EVOLUTION");
  }
  detail::Assigner assigner(table, rules, errors::delta_merge_unresolved_expression);
  for (std::size_t i = 0; i < source.fields.size(); ++i) {
    const Field& value = source.fields[i];
    if (rules.merge_schema || detail::find_field(table.fields, value.name) != nullptr)
      WIDEN_TRY(assigner.assign({value.name}, i, value, true));
  }
  return std::move(assigner.plan);
}

/// A clause that gives each of `columns` one of `values`. Only a column that the source has too can be added.
inline Result<WritePlan> plan_merge(const Schema& table, const Schema& source, const std::vector<Path>& columns,
                                    const Schema& values, WriteRules rules) {
  if (table.fields.empty()) return detail::without_columns();
  if (columns.size() != values.fields.size())
    return detail::wrong_arity(errors::delta_insert_column_arity_mismatch, columns.size(), values.fields.size());
  detail::Assigner assigner(table, rules, errors::delta_merge_unresolved_expression);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].empty())
      return detail::usage_error(errors::delta_merge_unresolved_expression, "A path is empty", "Name a column");
    Path in_source = columns[i];
    WIDEN_TRY(assigner.assign(columns[i], i, values.fields[i], detail::find_path(source.fields, in_source) != nullptr));
  }
  return std::move(assigner.plan);
}

/// By name the types must agree, as in an append. By position they are cast, and generated columns are passed over.
inline Result<WritePlan> plan_copy(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                   WriteRules rules) {
  if (match.by_name) {
    Result<WritePlan> plan = plan_append(table, rows, rules);
    if (plan || plan.error().error_class != errors::delta_metadata_mismatch) return plan;
    return detail::input_error(errors::copy_into_schema_mismatch_with_target_table, plan.error().message,
                               "Add COPY_OPTIONS ('mergeSchema' = 'true'), or see to the option header");
  }
  std::vector<std::string> names = match.columns;
  for (const Field& column : table.fields) {
    const bool is_computed =
        column.metadata.contains("delta.generationExpression") || column.metadata.contains("delta.identity.start");
    if (match.columns.empty() && !is_computed) names.push_back(column.name);
  }
  if (names.size() != rows.fields.size())
    return detail::wrong_arity(errors::copy_into_column_arity_mismatch, names.size(), rows.fields.size());
  return detail::Assigner(table, rules, errors::unresolved_column_with_suggestion).assign_all(names, rows);
}

}}  // namespace widen
