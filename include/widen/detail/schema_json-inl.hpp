// The definitions of schema_json.hpp.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/options.hpp"
#include "widen/schema_json.hpp"

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/base/simdjson.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

inline Error bad_schema_json(const std::string& problem) {
  return input_error(errors::invalid_schema_json, "The schema JSON " + problem,
                     "Give a struct as Spark's schema.json() writes it");
}

inline Status read_json_type(simdjson::dom::element json, Type& out);

inline Status read_json_part(simdjson::dom::element json, const std::string& type_key, const char* null_key,
                             Field& out) {
  simdjson::dom::element type;
  if (json[type_key].get(type) != simdjson::SUCCESS) return bad_schema_json("lacks " + type_key);
  const auto nullable = json[null_key];
  if (out.nullable && nullable.error() == simdjson::SUCCESS && nullable.get(out.nullable) != simdjson::SUCCESS) {
    return bad_schema_json(std::string("has a ") + null_key + " that is neither true nor false");
  }
  return read_json_type(type, out.type);
}

inline Status read_json_fields(simdjson::dom::element json, std::vector<Field>& out) {
  simdjson::dom::array fields;
  if (json["fields"].get(fields) != simdjson::SUCCESS) return bad_schema_json("has a struct without fields");
  UniqueNames names;
  for (const simdjson::dom::element item : fields) {
    std::string_view name;
    if (item["name"].get(name) != simdjson::SUCCESS) return bad_schema_json("has a field without a name");
    if (!names.reserve(name)) return bad_schema_json("has the field " + cited(name) + " twice");
    Field& field = out.emplace_back();
    field.name = name;
    WIDEN_TRY(read_json_part(item, "type", "nullable", field));
    if (simdjson::dom::object metadata; item["metadata"].get(metadata) == simdjson::SUCCESS) {
      for (const auto entry : metadata) field.metadata[std::string(entry.key)] = simdjson::minify(entry.value);
    }
  }
  return {};
}

inline Status read_json_type(simdjson::dom::element json, Type& out) {
  std::string_view name;
  if (json.get(name) == simdjson::SUCCESS) {
    const Result<Type> type = parse_type(name);
    if (!type || type->is_nested()) return bad_schema_json("has the unknown type " + cited(name));
    out = *type;
    return {};
  }
  if (json["type"].get(name) != simdjson::SUCCESS) return bad_schema_json("has a type without a name");
  if (name == "struct") {
    out = Type::structure({});
    return read_json_fields(json, out.fields);
  }
  if (name != "array" && name != "map") return bad_schema_json("has the unknown type " + cited(name));
  out = name == "map" ? Type::map({}, {}) : Type::array({});
  for (Field& part : out.fields) {
    WIDEN_TRY(read_json_part(json, part.name + "Type", name == "map" ? "valueContainsNull" : "containsNull", part));
  }
  return {};
}

}  // namespace detail

WIDEN_API Result<Schema> parse_schema_json(std::string_view text) {
  // A level of data is at most an array of structs, which takes four levels of JSON.
  constexpr std::size_t depth = 4 * (detail::deepest_nesting + 2);
  simdjson::dom::parser parser;
  simdjson::dom::element json;
  const simdjson::padded_string padded(text);
  simdjson::error_code failure = parser.allocate(text.size(), depth);
  if (failure == simdjson::SUCCESS) failure = parser.parse(padded).get(json);
  if (failure != simdjson::SUCCESS) {
    return detail::bad_schema_json(std::string("is not JSON (") + simdjson::error_message(failure) + ")");
  }
  Type type;
  WIDEN_TRY(detail::read_json_type(json, type));
  if (type.id() != TypeId::structure) return detail::bad_schema_json("is not a struct");
  return Schema{std::move(type.fields)};
}

}}  // namespace widen
