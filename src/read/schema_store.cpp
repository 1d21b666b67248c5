#include "read/schema_store.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "io/libraries.hpp"
#include "io/locations.hpp"
#include "widen/adapters/schema_store.hpp"
#include "widen/detail/base/hash.hpp"
#include "widen/detail/base/json_text.hpp"
#include "widen/detail/base/simdjson.hpp"
#include "widen/schema_json.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

std::string own_schema_location(const std::string& table) { return table + "/_widen/schema"; }

}  // namespace detail

SchemaStore::SchemaStore(const std::string& location, const Options& options, const Libraries& libraries)
    : location_(location.empty() ? "." : detail::without_last_slash(location)),
      storage_(detail::storage_for(location, options, libraries)) {}

Result<std::optional<SchemaStore::Version>> SchemaStore::latest() const {
  WIDEN_TRY(storage_);
  std::optional<std::uint64_t> highest;
  const auto note_version = [&](std::string_view name) {
    const std::uint64_t number = std::strtoull(std::string(name).c_str(), nullptr, 10);
    if (name == std::to_string(number)) highest = std::max(highest.value_or(0), number);
    return false;  // The name is all that is needed.
  };
  WIDEN_TRY((*storage_)->list(location_ + "/_schemas", note_version));
  if (!highest) return std::optional<SchemaStore::Version>();
  WIDEN_ASSIGN(SchemaStore::Version version, load(*highest));
  return std::optional(std::move(version));
}

Result<SchemaStore::Version> SchemaStore::load(std::uint64_t number) const {
  WIDEN_TRY(storage_);
  const std::string path = path_of(number);
  WIDEN_ASSIGN(const std::optional<std::string> bytes, (*storage_)->read(path));
  if (!bytes) return detail::no_such_file(path);
  Result<SchemaStore::Version> version = parse(*bytes);
  WIDEN_TRY(detail::in_file(path, version));
  version->number = number;
  return version;
}

Result<bool> SchemaStore::save(const SchemaStore::Version& version) const {
  WIDEN_TRY(storage_);
  WIDEN_TRY((*storage_)->check_creates(location_));
  return (*storage_)->create(print(version), path_of(version.number));
}

bool SchemaStore::is_news(const Advice& advice) const {
  const std::string about =
      detail::path_text(advice.path) + (advice.choices.empty() ? advice.message : to_json(advice.choices[0]));
  const std::string mark = location_ + "/_advice/v1-" + std::to_string(detail::stable_hash(about));
  // Where the mark cannot be read or made, as in a read-only location, the advice is only given again.
  if (!storage_) return true;
  if (const Result<std::optional<StoredFile>> found = (*storage_)->find(mark); found && *found) return false;
  static_cast<void>((*storage_)->replace("", mark));
  return true;
}

std::string SchemaStore::print(const SchemaStore::Version& version) {
  return "v2\n" +
         detail::json_object({{"dataSchemaJson", detail::json_string(to_json(version.schema))},
                              {"changes", detail::json_array(version.changes, detail::json_string)},
                              {"recipe", to_json(version.recipe)},
                              {"batch", version.batch.empty() ? "" : detail::json_string(version.batch)}}) +
         "\n";
}

Result<SchemaStore::Version> SchemaStore::parse(std::string_view text) {
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  const std::string_view format = detail::trim(text.substr(0, line_end));
  const bool is_known = format == "v1" || format == "v2";
  if (!is_known && format.size() > 1 && format[0] == 'v' && detail::is_digit(format[1])) {
    return detail::input_error(errors::unsupported_format_version,
                               "The stored schema has format " + detail::cited(format),
                               "Open it with a later release of widen");
  }
  simdjson::dom::parser parser;
  simdjson::dom::element json;
  std::string_view schema_text;
  if (!is_known || parser.parse(text.data() + line_end, text.size() - line_end).get(json) != simdjson::SUCCESS ||
      json["dataSchemaJson"].get(schema_text) != simdjson::SUCCESS || (format == "v2" && !json["recipe"].is_object())) {
    return detail::input_error(errors::invalid_schema_location, "The stored schema is damaged",
                               "Restore the file, or delete it to go on from the version before");
  }
  WIDEN_ASSIGN(Schema schema, parse_schema_json(schema_text));
  SchemaStore::Version version{0, std::move(schema), {}};
  if (simdjson::dom::array changes; json["changes"].get(changes) == simdjson::SUCCESS) {
    for (const simdjson::dom::element change : changes) {
      if (std::string_view line; change.get(line) == simdjson::SUCCESS) version.changes.emplace_back(line);
    }
  }
  if (std::string_view batch; json["batch"].get(batch) == simdjson::SUCCESS) version.batch = batch;
  WIDEN_ASSIGN(Recipe recipe, format == "v2" ? parse_recipe(simdjson::minify(json["recipe"])) : Recipe());
  version.recipe = std::move(recipe);
  return version;
}

}}  // namespace widen
