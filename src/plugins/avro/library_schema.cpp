#include "plugins/avro/library_schema.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Java's Avro takes any letter in a name, and other writers any text. The library takes only ASCII, and needs names
/// only to find a type again. So each part of a name becomes a word of ASCII that no other part becomes.
std::string library_name(std::string_view name) {
  std::vector<std::string> parts = split_text(name, '.');
  for (std::string& part : parts) {
    part = (!part.empty() && is_digit(part[0]) ? "__" : "") + percent_encoded(part, "");
    std::replace(part.begin(), part.end(), '%', '_');
  }
  return json_string(join_text(parts, "."));
}

}  // namespace

std::string without_maps(simdjson::dom::element json, std::size_t& maps) {
  if (simdjson::dom::array items; json.get(items) == simdjson::SUCCESS) {
    std::vector<std::string> parts;
    for (const simdjson::dom::element item : items) parts.push_back(without_maps(item, maps));
    return "[" + join_text(parts, ",") + "]";
  }
  if (std::string_view name; json.get(name) == simdjson::SUCCESS) return library_name(name);
  if (!json.is_object()) return simdjson::minify(json);
  simdjson::dom::element part;
  if (std::string_view kind;
      json["type"].get(kind) == simdjson::SUCCESS && kind == "map" && json["values"].get(part) == simdjson::SUCCESS) {
    const std::string name = "widen_map_entry_" + std::to_string(maps++);
    return R"({"type":"array","items":{"type":"record","name":")" + name +
           R"(","fields":[{"name":"key","type":"string"},{"name":"value","type":)" + without_maps(part, maps) + "}]}}";
  }
  std::vector<std::pair<std::string, std::string>> members;
  for (const char* key : {"type", "name", "namespace", "size", "items"}) {
    if (json[key].get(part) == simdjson::SUCCESS) members.emplace_back(key, without_maps(part, maps));
  }
  if (json["symbols"].get(part) == simdjson::SUCCESS) members.emplace_back("symbols", simdjson::minify(part));
  if (simdjson::dom::array fields; json["fields"].get(fields) == simdjson::SUCCESS) {
    // Fields are read by their position.
    std::vector<std::string> named;
    for (const simdjson::dom::element field : fields) {
      const std::string name = json_string("f" + std::to_string(named.size()));
      named.push_back(json_object(
          {{"name", name}, {"type", field["type"].get(part) == simdjson::SUCCESS ? without_maps(part, maps) : ""}}));
    }
    members.emplace_back("fields", "[" + join_text(named, ",") + "]");
  }
  return json_object(members);
}

}}}  // namespace widen
