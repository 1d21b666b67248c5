// Nested types and schemas: how they are written, read and compared.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/result.hpp"
#include "widen/scalar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Field;

/// Holds the names from the top of a schema down to a field. An array adds `element`, and a map `key` or `value`.
using Path = std::vector<std::string>;

/// Stands for any type. A Scalar converts to it, and the three static functions make the nested ones.
struct Type {
  Scalar scalar;              ///< A nested type has only its id here.
  std::vector<Field> fields;  ///< A struct has its own, an array has `element`, and a map has `key` and `value`.

  Type();
  Type(Scalar type);
  static Type array(Type element);
  static Type map(Type key, Type value);
  static Type structure(std::vector<Field> fields);

  TypeId id() const { return scalar.id; }
  bool is_nested() const { return detail::is_nested(id()); }

  friend bool operator==(const Type& a, const Type& b);
};

/// Describes a column, or a member of a struct.
struct Field {
  std::string name;
  Type type;
  bool nullable = true;
  std::map<std::string, std::string> metadata{};  ///< Each value is JSON text.
  /// A hint or a given schema sets this. Such a field is never widened, and reads more spellings. It is neither stored
  /// nor compared.
  bool declared = false;
  /// A hint of ARRAY sets this, so that a single value is an array of one. It is neither stored nor compared.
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

/// Lists the columns of some rows, in their order.
struct Schema {
  std::vector<Field> fields;

  friend bool operator==(const Schema&, const Schema&) = default;
};

namespace detail {

/// Field metadata: `retype` made arrays of this field's single values, and later ones go the same way.
inline constexpr const char* single_values_key = "widen.takesSingleValues";

inline bool takes_single_value(const Field& field) {
  return field.type.id() == TypeId::array && (field.takes_single_value || field.metadata.contains(single_values_key));
}

/// Prints a path as DDL and `schemaHints` spell it: user.`first name`.
WIDEN_API std::string path_text(const Path& path);

}  // namespace detail

/// Prints a type as DDL, such as `ARRAY<STRUCT<a: INT>>`. `parse_type` reads it back.
WIDEN_API std::string to_ddl(const Type& type);

/// Prints a schema as DDL, such as `id INT, name STRING`. `parse_ddl` reads it back.
WIDEN_API std::string to_ddl(const Schema& schema);

/// Prints a schema as the JSON that Spark and Delta use. `parse_schema_json` reads it back.
WIDEN_API std::string to_json(const Schema& schema);

/// Prints a schema for people, with a line for each field that is indented by its depth.
WIDEN_API std::string to_string(const Schema& schema);

namespace detail {

struct Hint {
  Path path;
  Type type;
};

WIDEN_API Result<std::vector<Hint>> parse_hints(std::string_view text);

}  // namespace detail

/// Reads a list of columns, such as `id INT NOT NULL, tags ARRAY<STRING> COMMENT 'free text'`. An error names the
/// place.
WIDEN_API Result<Schema> parse_ddl(std::string_view text);

/// Reads one type, such as `MAP<STRING, DECIMAL(9,2)>`.
WIDEN_API Result<Type> parse_type(std::string_view text);

/// Describes one difference between a schema and the next.
struct Change {
  /// Tells what has happened to a field. A type is `replaced` where it does not widen to the new one.
  enum class Kind : std::uint8_t { added, removed, widened, replaced };

  Kind kind = Kind::added;
  Path path;
  Type from;  ///< This is VOID for a field that was added.
  Type to;    ///< This is VOID for a field that was removed.
  /// Where data has caused the change, these are the value and its place.
  std::optional<std::string> value{};
  std::string file{};
  std::uint64_t line = 0;

  /// Gives a line such as `id: INT -> BIGINT, "2147483648" at 2.csv:2`.
  std::string to_string() const;
};

/// Gives the name of the enumerator, such as `widened`.
constexpr std::string_view to_string(Change::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"added", "removed", "widened", "replaced"};
  return names[static_cast<std::size_t>(kind)];
}

/// Lists what differs in the names and types of two schemas. Names match in any letter case.
WIDEN_API std::vector<Change> diff(const Schema& before, const Schema& after);

namespace detail {

using ChangeKind = Change::Kind;

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/types-inl.hpp"
#endif
