// The schema location: one file per version under `_schemas/`, each written atomically and never changed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/io/local_storage.hpp"
#include "widen/adapters/io/recipe_json.hpp"
#include "widen/base/hash.hpp"
#include "widen/base/json_text.hpp"
#include "widen/base/option_checks.hpp"
#include "widen/base/simdjson.hpp"
#include "widen/infer/advice.hpp"
#include "widen/types/change.hpp"
#include "widen/types/schema_json.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct SchemaVersion {
  std::uint64_t number = 0;
  Schema schema;                     ///< Without the rescue column.
  std::vector<std::string> changes;  ///< From the version before, as Change::to_string gives them.
  Recipe recipe{};                   ///< Empty unless the feed was sniffed.
  /// Stands for the files and the table's schema that it was made for, if it was made for a table.
  std::string batch{};
};

namespace detail {

/// Where the loader keeps the schema of a local table by default.
inline std::string own_schema_location(const std::string& table) { return table + "/_widen/schema"; }

}  // namespace detail

/// A schemaLocation.
class SchemaStore {
 public:
  explicit SchemaStore(const std::string& location) : folder_(std::filesystem::path(location) / "_schemas") {}

  /// None if nothing was saved yet.
  Result<std::optional<SchemaVersion>> latest() const {
    WIDEN_TRY(detail::check_local(folder_.native(), "schemaLocation"));
    std::optional<std::uint64_t> highest;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder_, failure), end; !failure && entry != end;
         entry.increment(failure)) {
      const std::string name = entry->path().filename();
      const std::uint64_t number = std::strtoull(name.c_str(), nullptr, 10);
      if (name == std::to_string(number)) highest = std::max(highest.value_or(0), number);
    }
    if (failure && failure != std::errc::no_such_file_or_directory)
      return detail::io_error("list it", folder_, failure);
    if (!highest) return std::optional<SchemaVersion>();
    Result<SchemaVersion> version = load(*highest);
    WIDEN_TRY(version);
    return std::optional(*std::move(version));
  }

  Result<SchemaVersion> load(std::uint64_t number) const {
    const std::string path = folder_ / std::to_string(number);
    const Result<std::string> bytes = detail::read_whole_file(path);
    WIDEN_TRY(bytes);
    Result<SchemaVersion> version = parse(*bytes);
    WIDEN_TRY(detail::in_file(path, version));
    version->number = number;
    return version;
  }

  /// False if another process saved that version first.
  Result<bool> save(const SchemaVersion& version) const {
    WIDEN_TRY(detail::check_local(folder_.native(), "schemaLocation"));
    detail::LocalStorage storage;
    const std::string path = folder_ / std::to_string(version.number);
    const Result<detail::Draft> draft = storage.draft_of(path, print(version));
    WIDEN_TRY(draft);
    return storage.create(*draft, path);
  }

  /// Whether this is the first time that the feed gets the advice. An empty file under `_advice/` remembers it.
  bool is_news(const Advice& advice) const {
    const std::string about =
        path_text(advice.path) + (advice.choices.empty() ? advice.message : to_json(advice.choices[0]));
    const std::filesystem::path mark =
        folder_.parent_path() / "_advice" / ("v1-" + std::to_string(detail::stable_hash(about)));
    // Where the mark cannot be read or made, as in a read-only location, the advice is only given again.
    std::error_code failure;
    if (std::filesystem::exists(mark, failure)) return false;
    std::filesystem::create_directory(mark.parent_path(), failure);
    if (!failure) static_cast<void>(detail::Descriptor::open(mark, O_WRONLY | O_CREAT));
    return true;
  }

 private:
  /// A version has format 2 only if it has a recipe, which an earlier release would not follow.
  static std::string print(const SchemaVersion& version) {
    const bool has_recipe = !version.recipe.empty();
    return (has_recipe ? "v2\n" : "v1\n") +
           detail::json_object({{"dataSchemaJson", json_string(to_json(version.schema))},
                                {"changes", detail::json_array(version.changes, json_string)},
                                {"recipe", has_recipe ? to_json(version.recipe) : ""},
                                {"batch", version.batch.empty() ? "" : json_string(version.batch)}}) +
           "\n";
  }

  static Result<SchemaVersion> parse(std::string_view text) {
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
        json["dataSchemaJson"].get(schema_text) != simdjson::SUCCESS ||
        (format == "v2" && !json["recipe"].is_object())) {
      return detail::input_error(errors::invalid_schema_location, "The stored schema is damaged",
                                 "Restore the file, or delete it to go on from the version before");
    }
    Result<Schema> schema = parse_schema_json(schema_text);
    WIDEN_TRY(schema);
    SchemaVersion version{0, *std::move(schema), {}};
    if (simdjson::dom::array changes; json["changes"].get(changes) == simdjson::SUCCESS) {
      for (const simdjson::dom::element change : changes) {
        if (std::string_view line; change.get(line) == simdjson::SUCCESS) version.changes.emplace_back(line);
      }
    }
    if (std::string_view batch; json["batch"].get(batch) == simdjson::SUCCESS) version.batch = batch;
    Result<Recipe> recipe = format == "v2" ? parse_recipe(simdjson::minify(json["recipe"])) : Recipe();
    WIDEN_TRY(recipe);
    version.recipe = *std::move(recipe);
    return version;
  }

  std::filesystem::path folder_;
};

}}  // namespace widen
