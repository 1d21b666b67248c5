// Laying schemaHints over a schema.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool starts_with_path(const Path& path, const Path& start) {
  return path.size() >= start.size() &&
         std::equal(start.begin(), start.end(), path.begin(),
                    [](const std::string& a, const std::string& b) { return fold_case(a) == fold_case(b); });
}

inline void list_paths(const std::vector<Field>& fields, Path& path, std::vector<std::string>& out) {
  for (const Field& field : fields) {
    const PathStep step(path, field.name);
    out.push_back(path_text(path));
    list_paths(field.type.fields, path, out);
  }
}

/// The type that a hint's next name implies for a parent of which the data says nothing.
inline Type parent_type_for(const std::string& name) {
  if (name == "element") return Type::array(string);
  return name == "key" || name == "value" ? Type::map(string, string) : Type::structure({});
}

/// The field at a hint's path, made where it is absent; null if the path leads through a type without such a part.
inline Field* reach(std::vector<Field>& top, const Path& path, bool& absent) {
  Field* field = nullptr;
  for (const std::string& name : path) {
    if (field != nullptr && field->type == string) {
      field->type = parent_type_for(name);
      field->metadata.erase(undecided_key);
      absent = true;
    }
    const bool has_names = field == nullptr || field->type.id() == TypeId::structure;
    std::vector<Field>& fields = field == nullptr ? top : field->type.fields;
    field = find_field(fields, name);
    absent = absent || field == nullptr;
    if (field == nullptr && !has_names) return nullptr;
    if (field == nullptr) field = &fields.emplace_back(Field{name, string});
    if (has_names && &name == &path.back()) field->name = name;
  }
  return field;
}

inline void let_arrays_take_single_values(Field& field) {
  field.takes_single_value = field.type.id() == TypeId::array;
  for (Field& part : field.type.fields) let_arrays_take_single_values(part);
}

/// Returns a warning for each hint that matches nothing.
inline std::vector<std::string> apply_hints(Schema& schema, const std::vector<Hint>& hints) {
  std::vector<std::string> warnings;
  std::vector<std::string> known;
  Path path;
  if (!hints.empty()) list_paths(schema.fields, path, known);
  for (const Hint& hint : hints) {
    bool absent = false;
    Field* const field = reach(schema.fields, hint.path, absent);
    if (field != nullptr) {
      field->type = hint.type;
      field->metadata.erase(undecided_key);
      declare(*field);
      let_arrays_take_single_values(*field);
    }
    if (!absent) continue;
    const std::string name = path_text(hint.path);
    warnings.push_back("the hint for " + name + " matches nothing in the data, and " +
                       (field == nullptr ? "has no effect" : "adds a column") +
                       (known.empty() ? "" : "; the nearest name is " + nearest(name, known)));
  }
  return warnings;
}

}}}  // namespace widen
