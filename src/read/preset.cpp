#include "read/preset.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>

#include "io/libraries.hpp"
#include "io/locations.hpp"
#include "io/option_groups.hpp"
#include "widen/adapters/schema_store.hpp"
#include "widen/detail/base/option_fields.hpp"
#include "widen/detail/base/option_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

std::string preset_path(const Options& options) {
  return without_last_slash(file_options(options).schema_location) + "/_preset";
}
/// Holds what the file `_preset` says.
struct StoredPreset {
  Preset preset = Preset::databricks;
  Recipe shaping{};

  friend bool operator==(const StoredPreset&, const StoredPreset&) = default;
};

/// Gives none if there is no such file.
Result<std::optional<StoredPreset>> stored_preset(const Options& options, const Libraries& libraries) {
  if (file_options(options).schema_location.empty()) return std::optional<StoredPreset>();
  WIDEN_ASSIGN(const std::shared_ptr<Storage> storage,
               storage_for(file_options(options).schema_location, options, libraries));
  WIDEN_ASSIGN(const std::optional<std::string> text, storage->read(preset_path(options)));
  if (!text) return std::optional<StoredPreset>();
  for (const Preset preset : {Preset::databricks, Preset::automatic, Preset::sniff}) {
    if (*text == "v1\n" + (preset == Preset::databricks ? "no preset" : preset_flag(preset)) + "\n")
      return std::optional(StoredPreset{preset});
    const std::string head = "v2\n" + preset_flag(preset) + "\n";
    if (!text->starts_with(head)) continue;
    const Result<Recipe> shaping = parse_recipe(text->substr(head.size()));
    if (shaping) return std::optional(StoredPreset{preset, *shaping});
  }
  return input_error(errors::invalid_schema_location, "The stored preset is damaged, or of a later release",
                     "Open it with that release, or delete the file and name the feed's preset once",
                     preset_path(options));
}

/// Gives the options that shape a table and that were chosen.
Recipe shaping_options(const Options& options) {
  Recipe shaping;
  for (const OptionInfo& row : all_options()) {
    const OptionState state = row.has(shapes_table) ? row.field.look(options) : OptionState();
    if (state.is_chosen && state.text) shaping.push_back({std::string(row.name), *state.text});
  }
  return shaping;
}

/// A run that does less than the stored preset may just have forgotten its flag. It is meant only if the user has set
/// the option that tells the two apart.
bool is_meant(const Options& options, Preset stored) {
  const Preset preset = preset_of(options);
  if (preset == Preset::databricks) return stored == Preset::databricks || options.infer_column_types.is_chosen();
  return preset == Preset::sniff || stored != Preset::sniff || options.sniff.is_chosen();
}

}  // namespace

std::string preset_flag(Preset preset) { return "--" + preset_name(preset); }

Result<bool> follow_feed(Options& options, const Libraries& libraries, bool is_loader) {
  if (file_options(options).schema_location.empty() || (!options.preset_of_old_feeds && !is_loader)) return false;
  WIDEN_ASSIGN(const std::optional<StoredPreset> stored, stored_preset(options, libraries));
  WIDEN_ASSIGN(const std::optional<SchemaStore::Version> last,
               stored || !options.preset_of_old_feeds
                   ? std::optional<SchemaStore::Version>()
                   : SchemaStore(file_options(options).schema_location, options, libraries).latest());
  if (!stored && !last) return false;
  if (options.preset_of_old_feeds) {
    const bool was_sniffed =
        last && std::count(last->recipe.begin(), last->recipe.end(), Setting{"sniff", "true"}) != 0;
    options.apply(stored ? stored->preset : was_sniffed ? Preset::sniff : *options.preset_of_old_feeds);
    options.clean_names.suggest(std::nullopt);  // Whether its names are cleaned is in its recipe.
  }
  const Recipe given = shaping_options(options);
  for (const Setting& setting : stored&& is_loader ? stored->shaping : Recipe()) {
    if (std::none_of(given.begin(), given.end(), [&](const Setting& own) { return own.name == setting.name; }))
      WIDEN_TRY(set_option_as(Origin::recipe, options, setting.name, setting.value, all_options()));
  }
  return true;
}

void take_as_old_feed(Options& options) {
  if (options.preset_of_old_feeds) options.apply(*options.preset_of_old_feeds);
}

Status note_preset(const Options& options, const Libraries& libraries, bool is_loader) {
  const std::string& location = file_options(options).schema_location;
  WIDEN_ASSIGN(const std::optional<StoredPreset> stored, stored_preset(options, libraries));
  StoredPreset next = stored.value_or(StoredPreset());
  if (is_meant(options, next.preset)) next.preset = preset_of(options);
  // Auto Loader remembers no option.
  if (is_loader && next.preset != Preset::databricks) next.shaping = shaping_options(options);
  // A schema location may be read-only, for as long as its schema does not change.
  if (next == stored || (!is_in_store(location) && ::access(location.c_str(), W_OK) != 0 && errno != ENOENT)) return {};
  WIDEN_ASSIGN(const std::shared_ptr<Storage> storage, storage_for(location, options, libraries));
  return storage->replace("v2\n" + preset_flag(next.preset) + "\n" + to_json(next.shaping) + "\n",
                          preset_path(options));
}

Result<std::string> preset_warning(const Options& options, const Libraries& libraries) {
  WIDEN_ASSIGN(const std::optional<StoredPreset> stored,
               options.preset_of_old_feeds ? std::optional<StoredPreset>() : stored_preset(options, libraries));
  const Preset preset = preset_of(options);
  if (!stored || stored->preset == preset) return std::string();
  const std::string text =
      "the stored schema was made with " + preset_flag(stored->preset) + ", and this run has " + preset_flag(preset);
  if (is_meant(options, stored->preset)) return text + "; the columns that are there keep their types";
  return text +
         (preset == Preset::databricks ? ", so a new column would be STRING for good"
                                       : ", and follows the stored recipe") +
         ". Use " + preset_flag(stored->preset) + " or, if this is meant, add -o " +
         (preset == Preset::databricks ? "inferColumnTypes=false" : "sniff=false");
}

}}}  // namespace widen
