// Finding a table's columns, and taking new ones into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/computed_columns.hpp"
#include "widen/detail/types/ddl_names.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/reconcile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A field as another schema takes it over: it may be null, and has only widen's own metadata.
inline Field adopted(Field field) {
  std::erase_if(field.metadata, [](const auto& entry) { return !entry.first.starts_with("widen."); });
  field.nullable = true;
  field.declared = false;
  field.takes_single_value = false;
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

inline bool widens_stored_values(const Change& change) {
  return change.kind == ChangeKind::widened && change.from != void_type;
}

inline Error unresolved_column(const char* error_class, const Path& path, const std::vector<Field>& fields) {
  constexpr std::size_t most_suggested = 5;
  std::vector<std::string> names = names_of(fields);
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

/// The fields of the struct that holds the end of the path, or would.
inline Result<std::vector<Field>*> siblings_of(Schema& schema, const Path& path) {
  if (path.empty()) return usage_error(errors::unresolved_column_with_suggestion, "The path is empty", "Name a column");
  Path above(path.begin(), path.end() - 1);
  if (above.empty()) return &schema.fields;
  Field* const parent = find_path(schema.fields, above);
  if (parent == nullptr) return unresolved_column(errors::unresolved_column_with_suggestion, above, schema.fields);
  if (parent->type.id() == TypeId::structure) return &parent->type.fields;
  return input_error(errors::delta_add_column_parent_not_struct, path_text(above) + " is no STRUCT",
                     "Reach a struct in an array by `element`, and one in a map by `key` or `value`");
}

inline Result<Field*> column_at(Schema& schema, Path& path) {
  Field* const field = path.empty() ? nullptr : find_path(schema.fields, path);
  if (field != nullptr) return field;
  WIDEN_ASSIGN(std::vector<Field>* const siblings, siblings_of(schema, path));
  return unresolved_column(errors::unresolved_column_with_suggestion, path, *siblings);
}

enum class Alignment : std::uint8_t {
  join,  ///< A type that is wider than the table's stays so.
  take,  ///< Every column gets the table's type.
};

/// Makes a reader's schema agree with a table's: it gets all its columns, and no type that the table could never take.
/// It does not get a column with a default, whose rows would then have nulls in the default's place.
inline Schema aligned(Schema own, Schema table, Alignment alignment) {
  std::erase_if(table.fields, [&](const Field& column) {
    return has_default(column) && find_field(own.fields, column.name) == nullptr;
  });
  const Schema columns{adopted(Field{"", Type::structure(table.fields)}).type.fields};
  Reconciled both = reconcile(std::move(own), columns);
  for (Change& left : diff(both.schema, columns)) {
    const Field* const column = find_path(columns.fields, left.path);
    if (column == nullptr || column->type == void_type || is_undecided(*column)) continue;
    if (alignment == Alignment::take || !widens_to(left.to.scalar, left.from.scalar))
      find_path(both.schema.fields, left.path)->type = left.to;
  }
  return std::move(both.schema);
}

/// Leaves out the fields that a table lacks. Those that it has get what it knows of them, such as having no type yet.
inline void keep_only(std::vector<Field>& fields, const std::vector<Field>& table) {
  const TextMap<std::size_t> index = index_fields(table);
  std::erase_if(fields, [&](const Field& field) { return !index.contains(fold_case(field.name)); });
  for (Field& field : fields) {
    const Field& held = table[index.at(fold_case(field.name))];
    if (is_undecided(held)) field.type = held.type;
    field.metadata.erase(single_values_key);
    for (const char* key : {undecided_key, single_values_key}) {
      if (held.metadata.contains(key)) field.metadata[key] = held.metadata.at(key);
    }
    if (held.type.is_nested()) keep_only(field.type.fields, held.type.fields);
  }
}

/// A reader's schema with a table's columns and types, and no others. It keeps its own order and spelling.
inline Schema followed(Schema own, const Schema& table) {
  own = aligned(std::move(own), table, Alignment::take);
  keep_only(own.fields, adopted(table).fields);
  return own;
}

}}}  // namespace widen
