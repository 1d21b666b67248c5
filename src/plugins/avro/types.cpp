#include "plugins/avro/types.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "io/libraries.hpp"
#include "widen/detail/columns/arrow_layout.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<AvroType> AvroTypeReader::read(simdjson::dom::element json, const std::string& space) {
  // Named types may double the schema at each level.
  if (++steps_ > 1'000'000) return unsupported_type("a schema of over a million fields");
  if (std::string_view name; json.get(name) == simdjson::SUCCESS) return named(std::string(name), space);
  if (simdjson::dom::array branches; json.get(branches) == simdjson::SUCCESS) return read_union(branches, space);
  const std::string kind = text(json, "type");
  if (kind == "array" || kind == "map") return read_list(json, kind == "map", space);
  if (kind == "record" || kind == "error" || kind == "enum" || kind == "fixed") return read_named(json, kind, space);
  if (kind.empty()) return corrupt_file("its schema has a type without a name");
  Result<AvroType> base = named(kind, space);
  return base ? with_logical_type(*std::move(base), json) : base;
}

std::string AvroTypeReader::text(simdjson::dom::element json, const char* key) {
  std::string_view value;
  return json[key].get(value) == simdjson::SUCCESS ? std::string(value) : "";
}

std::int64_t AvroTypeReader::number(simdjson::dom::element json, const char* key) {
  std::int64_t value = 0;
  return json[key].get(value) == simdjson::SUCCESS ? value : 0;
}

std::string AvroTypeReader::full_name(const std::string& name, const std::string& space) {
  return space.empty() || name.find('.') != std::string::npos ? name : space + "." + name;
}

Result<AvroType> AvroTypeReader::named(const std::string& name, const std::string& space) {
  constexpr std::array<std::pair<std::string_view, Scalar>, 8> primitives{{{"null", void_type},
                                                                           {"boolean", boolean},
                                                                           {"int", int32},
                                                                           {"long", int64},
                                                                           {"float", float32},
                                                                           {"double", float64},
                                                                           {"bytes", binary},
                                                                           {"string", string}}};
  for (const auto& [spelling, type] : primitives) {
    if (name == spelling) return plain(type);
  }
  auto found = named_.find(full_name(name, space));
  if (found == named_.end()) found = named_.find(name);
  if (found == named_.end()) return corrupt_file("its schema uses the unknown type " + cited(name));
  if (found->second.is_open) return unsupported_type("the recursive type " + cited(name));
  const Named known = found->second;
  return read(known.json, known.space);
}

Result<AvroType> AvroTypeReader::with_logical_type(AvroType base, simdjson::dom::element json) {
  const std::string logical = text(json, "logicalType");
  if (logical == "date" && base.type == int32) return plain(date);
  if (logical == "decimal" && base.type == binary) {
    const std::int64_t precision = number(json, "precision");
    const std::int64_t scale = number(json, "scale");
    if (precision > max_decimal_precision)
      return unsupported_type("a decimal of " + std::to_string(precision) + " digits");
    if (precision > 0 && scale >= 0 && scale <= precision)
      return plain(decimal(static_cast<int>(precision), static_cast<int>(scale)));
  }
  const std::int64_t unit = logical.ends_with("-millis")   ? 1'000'000
                            : logical.ends_with("-micros") ? 1000
                            : logical.ends_with("-nanos")  ? 1
                                                           : 0;
  if (unit == 0 || !is_integer(base.type.scalar)) return base;
  if (logical.starts_with("time-")) return AvroType{string, string, unit};
  if (!logical.starts_with("timestamp-") && !logical.starts_with("local-timestamp-")) return base;
  const Scalar type = logical.starts_with("local-") ? timestamp_ntz : timestamp;
  return AvroType{type, unit == 1 ? string : type, unit};
}

Result<AvroType> AvroTypeReader::read_part(simdjson::dom::element json, const char* key, const std::string& space) {
  simdjson::dom::element part;
  if (json[key].get(part) != simdjson::SUCCESS) return corrupt_file(std::string("its schema lacks ") + key);
  if (++depth_ > deepest_nesting)
    return unsupported_type("a schema of over " + std::to_string(deepest_nesting) + " levels");
  Result<AvroType> part_type = read(part, space);
  --depth_;
  return part_type;
}

Result<AvroType> AvroTypeReader::read_list(simdjson::dom::element json, bool is_map, const std::string& space) {
  WIDEN_ASSIGN(const AvroType item, read_part(json, is_map ? "values" : "items", space));
  const auto list_of = [is_map](const Type& type) { return is_map ? Type::map(string, type) : Type::array(type); };
  return AvroType{list_of(item.type), list_of(item.carried), 0, {item}};
}

void AvroTypeReader::add_field(AvroType& record, const std::string& name, const AvroType& field) {
  record.type.fields.push_back({name, field.type});
  record.carried.fields.push_back({name, field.carried});
}

Result<AvroType> AvroTypeReader::read_named(simdjson::dom::element json, const std::string& kind,
                                            const std::string& space) {
  const bool has_space = json["namespace"].error() == simdjson::SUCCESS;
  const std::string name = full_name(text(json, "name"), has_space ? text(json, "namespace") : space);
  Named& entry = named_[name] = {json, space, kind != "enum" && kind != "fixed"};
  if (!entry.is_open) return kind == "enum" ? plain(string) : with_logical_type(plain(binary), json);
  simdjson::dom::array fields;
  if (json["fields"].get(fields) != simdjson::SUCCESS) return corrupt_file("its schema has a record without fields");
  AvroType record{Type::structure({}), Type::structure({})};
  for (const simdjson::dom::element field : fields) {
    WIDEN_ASSIGN(AvroType part,
                 read_part(field, "type", name.find('.') == std::string::npos ? "" : name.substr(0, name.rfind('.'))));
    add_field(record, text(field, "name"), part);
    record.parts.push_back(std::move(part));
  }
  entry.is_open = false;
  return record;
}

Result<AvroType> AvroTypeReader::read_union(simdjson::dom::array branches, const std::string& space) {
  AvroType either{Type::structure({}), Type::structure({})};
  for (const simdjson::dom::element branch : branches) {
    WIDEN_ASSIGN(AvroType part, read(branch, space));
    either.members.push_back(either.type.fields.size());
    if (part.type != void_type) add_field(either, "member" + std::to_string(either.members.back()), part);
    either.parts.push_back(std::move(part));
  }
  const std::vector<Field>& members = either.type.fields;
  const auto are = [&](Scalar a, Scalar b) {
    return members.size() == 2 &&
           ((members[0].type == a && members[1].type == b) || (members[0].type == b && members[1].type == a));
  };
  if (members.size() == 1) return AvroType{members[0].type, either.carried.fields[0].type, 0, std::move(either.parts)};
  const Scalar type = are(int32, int64) ? int64 : are(float32, float64) ? float64 : void_type;
  return type == void_type && !members.empty() ? either : AvroType{type, type, 0, std::move(either.parts)};
}

}}}  // namespace widen
