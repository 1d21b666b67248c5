// Schema enforcement: what a table accepts, and what it becomes by accepting it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/base/result.hpp"
#include "widen/types/merge.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct WriteRules {
  bool merge_schema = false;  ///< The table may get new columns.
  bool widen_types = false;   ///< Under `merge_schema`, it may get wider types too.
  bool null_is_int = false;   ///< The rows' engine calls a bare NULL an INT, so only a value can fail a cast from INT.
};

/// A column of the rows, and where it goes. Its values are cast unless the two types are equal.
struct Assignment {
  Path column;
  std::size_t source = 0;
  Type from;
  Type to;
};

struct WritePlan {
  Schema schema;  ///< The table's, after the write.
  /// A column that had only nulls is widened from VOID, which no stored value notices.
  std::vector<Change> changes;
  std::vector<Assignment> assignments{};
};

namespace detail {

/// A field as another schema takes it over: it may be null, and has only widen's own metadata.
inline Field adopted(Field field) {
  std::erase_if(field.metadata, [](const auto& entry) { return !entry.first.starts_with("widen."); });
  field.nullable = true;
  field.declared = false;
  for (Field& part : field.type.fields) part = adopted(std::move(part));
  if (field.type.id() == TypeId::map) field.type.fields[0].nullable = false;
  return field;
}

/// Few readers take a column of VOID, so it becomes an undecided one.
inline Field adopted_column(const Field& field) {
  return field.type == void_type ? Field{field.name, string, true, {{undecided_key, "true"}}} : adopted(field);
}

inline Schema adopted(Schema schema) {
  for (Field& field : schema.fields) field = adopted_column(field);
  return schema;
}

enum class Alignment : std::uint8_t { join, take };

/// Makes a reader's fields agree with a table's: they get all its columns, and no type that it could never take.
inline void align_fields(std::vector<Field>& own, const std::vector<Field>& table, Alignment alignment) {
  const TextMap<std::size_t> index = index_fields(own);
  for (const Field& column : table) {
    const auto found = index.find(fold_case(column.name));
    if (found == index.end()) {
      own.push_back(adopted(column));
      continue;
    }
    Field& field = own[found->second];
    if (is_undecided(column)) continue;
    const std::optional<Scalar> joined = join(field.type.scalar, column.type.scalar);
    if (field.metadata.erase(undecided_key) != 0 || !joined) {
      field.type = adopted(column).type;
    } else {
      field.type.scalar = alignment == Alignment::join ? *joined : column.type.scalar;
      align_fields(field.type.fields, column.type.fields, alignment);
    }
  }
}

inline Error cannot_merge(const Path& path, const Type& held, const Type& given, const std::string& remedy) {
  return input_error(errors::delta_failed_to_merge_fields,
                     path_text(path) + " is " + to_ddl(held) + " in the table, and " + to_ddl(given) + " in the rows",
                     remedy);
}

inline Status plan_fields(std::vector<Field>& table, const std::vector<Field>& rows, Path& path,
                          std::vector<Change>& changes) {
  const TextMap<std::size_t> index = index_fields(table);
  for (const Field& field : rows) {
    const auto found = index.find(fold_case(field.name));
    const PathStep step(path, field.name);
    if (found == index.end()) {
      table.push_back(adopted(field));
      changes.push_back({ChangeKind::added, path, {}, field.type});
      continue;
    }
    Field& column = table[found->second];
    if (is_undecided(field) || field.type == void_type) continue;
    const bool was_undecided = column.metadata.erase(undecided_key) != 0;
    if ((was_undecided && field.type != string) || column.type == void_type) {
      column.type = adopted(field).type;
      changes.push_back({ChangeKind::widened, path, {}, column.type});
      continue;
    }
    const std::optional<Scalar> joined = join(column.type.scalar, field.type.scalar);
    if (!joined) return cannot_merge(path, column.type, field.type, "Give the rows the table's type");
    if (*joined != column.type.scalar) changes.push_back({ChangeKind::widened, path, column.type, *joined});
    column.type.scalar = *joined;
    WIDEN_TRY(plan_fields(column.type.fields, field.type.fields, path, changes));
  }
  return {};
}

inline bool widens_stored_values(const Change& change) {
  return change.kind == ChangeKind::widened && change.from != void_type;
}

}  // namespace detail

/// Rows are matched to columns by name, in any letter case. They may lack columns, and may have narrower types.
inline Result<WritePlan> plan_append(const Schema& table, const Schema& rows, WriteRules rules) {
  WritePlan plan{table, {}};
  Path path;
  WIDEN_TRY(detail::plan_fields(plan.schema.fields, rows.fields, path, plan.changes));
  for (const Change& change : plan.changes) {
    if (!detail::widens_stored_values(change) || (rules.merge_schema && rules.widen_types)) continue;
    return detail::cannot_merge(
        change.path, change.from, change.to,
        std::string("To widen it, set ") + (rules.merge_schema ? "" : "mergeSchema=true") +
            (rules.merge_schema || rules.widen_types ? "" : " and ") +
            (rules.widen_types ? "" : "either delta.enableTypeWidening=true or widenBy=rewrite"));
  }
  const detail::TextMap<std::size_t> index = detail::index_fields(plan.schema.fields);
  for (const Field& field : rows.fields) {
    const Field& column = plan.schema.fields[index.at(detail::fold_case(field.name))];
    plan.assignments.push_back({{column.name}, plan.assignments.size(), field.type, column.type});
  }
  if (plan.changes.empty() || rules.merge_schema) return plan;
  const std::size_t more = plan.changes.size() - 1;
  return detail::input_error(errors::delta_metadata_mismatch,
                             "The rows would change the table's schema (" + plan.changes[0].to_string() +
                                 (more == 0 ? ")" : "; and " + std::to_string(more) + " more)"),
                             "Set mergeSchema=true");
}

}}  // namespace widen
