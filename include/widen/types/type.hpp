// Nested types, fields and schemas.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/text.hpp"
#include "widen/types/scalar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Field;

/// The names from the top of a schema down to a field. Arrays add `element`, maps `key` or `value`.
using Path = std::vector<std::string>;

/// Any type. A Scalar converts to it, and the three functions make the nested ones.
struct Type {
  Scalar scalar;              ///< For a nested type, only its id.
  std::vector<Field> fields;  ///< Of a struct; an array has `element`, and a map `key` and `value`.

  Type();
  Type(Scalar type);
  static Type array(Type element);
  static Type map(Type key, Type value);
  static Type structure(std::vector<Field> fields);

  TypeId id() const { return scalar.id; }
  bool is_nested() const { return detail::is_nested(id()); }

  friend bool operator==(const Type& a, const Type& b);
};

struct Field {
  std::string name;
  Type type;
  bool nullable = true;
  std::map<std::string, std::string> metadata{};  ///< Each value is JSON text.
  /// Set by a hint or a given schema: never widened, and reads more forms. It is neither stored nor compared.
  bool declared = false;
  /// Set by a hint of ARRAY: a single value is an array of one. It is neither stored nor compared.
  bool takes_single_value = false;

  friend bool operator==(const Field& a, const Field& b) {
    return a.name == b.name && a.type == b.type && a.nullable == b.nullable && a.metadata == b.metadata;
  }
};

inline Type::Type() = default;
inline Type::Type(Scalar type) : scalar(type) {}
inline bool operator==(const Type& a, const Type& b) { return a.scalar == b.scalar && a.fields == b.fields; }

inline Type Type::structure(std::vector<Field> fields) {
  Type type(Scalar{TypeId::structure});
  type.fields = std::move(fields);
  return type;
}

inline Type Type::array(Type element) {
  Type type(Scalar{TypeId::array});
  type.fields.push_back({"element", std::move(element)});
  return type;
}

inline Type Type::map(Type key, Type value) {
  Type type(Scalar{TypeId::map});
  type.fields.push_back({"key", std::move(key), false});
  type.fields.push_back({"value", std::move(value)});
  return type;
}

struct Schema {
  std::vector<Field> fields;

  friend bool operator==(const Schema&, const Schema&) = default;
};

namespace detail {

/// Field metadata: only nulls were seen, so STRING is a placeholder.
inline constexpr const char* undecided_key = "widen.undecided";

inline bool is_undecided(const Field& field) { return field.metadata.contains(undecided_key); }

/// Field metadata: `retype` made arrays of this field's single values, and later ones go the same way.
inline constexpr const char* single_values_key = "widen.takesSingleValues";

inline bool takes_single_value(const Field& field) {
  return field.type.id() == TypeId::array && (field.takes_single_value || field.metadata.contains(single_values_key));
}

template <class Fields>
auto* find_field(Fields& fields, std::string_view name) {
  const std::string folded = fold_case(name);
  const auto found =
      std::find_if(fields.begin(), fields.end(), [&](const Field& field) { return fold_case(field.name) == folded; });
  return found == fields.end() ? nullptr : &*found;
}

/// Null if there is none. The names in `path` that it finds get the schema's letter case.
template <class Fields>
auto find_path(Fields& fields, Path& path, std::size_t depth = 0) -> decltype(fields.data()) {
  auto* const field = find_field(fields, path[depth]);
  if (field != nullptr) path[depth] = field->name;
  return field == nullptr || depth + 1 == path.size() ? field : find_path(field->type.fields, path, depth + 1);
}

inline std::vector<std::string> names_of(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

/// Positions by folded name.
inline TextMap<std::size_t> index_fields(const std::vector<Field>& fields) {
  TextMap<std::size_t> index;
  for (std::size_t i = 0; i < fields.size(); ++i) index.emplace(fold_case(fields[i].name), i);
  return index;
}

/// C interfaces, such as Arrow's and DuckDB's, would cut such a name short.
inline bool has_nul_in_a_name(const Field& field) {
  return field.name.find('\0') != std::string::npos ||
         std::any_of(field.type.fields.begin(), field.type.fields.end(), has_nul_in_a_name);
}

inline void declare(Field& field) {
  field.declared = true;
  for (Field& child : field.type.fields) declare(child);
}

/// Named fields at all levels.
inline std::size_t count_fields(const std::vector<Field>& fields, bool named = true) {
  std::size_t count = named ? fields.size() : 0;
  for (const Field& field : fields) count += count_fields(field.type.fields, field.type.id() == TypeId::structure);
  return count;
}

/// Extends a path for as long as it lives.
class PathStep {
 public:
  PathStep(Path& path, std::string name) : path_(path) { path.push_back(std::move(name)); }
  PathStep(const PathStep&) = delete;
  PathStep& operator=(const PathStep&) = delete;
  ~PathStep() { path_.pop_back(); }

 private:
  Path& path_;
};

}  // namespace detail
}}  // namespace widen
