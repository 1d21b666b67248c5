#include "read/preset.hpp"

#include <unistd.h>

#include <memory>
#include <optional>

#include "io/libraries.hpp"
#include "io/locations.hpp"
#include "widen/detail/base/option_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

std::string preset_path(const Options& options) {
  return without_last_slash(file_options(options).schema_location) + "/_preset";
}
std::string preset_text(Preset preset) { return "v1\n" + std::string(preset_name(preset)) + "\n"; }

/// Gives none if it is unknown, or of a later release.
Result<std::optional<Preset>> stored_preset(const Options& options, const Libraries& libraries) {
  if (file_options(options).schema_location.empty()) return std::optional<Preset>();
  WIDEN_ASSIGN(const std::shared_ptr<Storage> storage,
               storage_for(file_options(options).schema_location, options, libraries));
  WIDEN_ASSIGN(const std::optional<std::string> text, storage->read(preset_path(options)));
  for (const Preset preset : {Preset::none, Preset::automatic, Preset::sniff}) {
    if (text == preset_text(preset)) return std::optional(preset);
  }
  return std::optional<Preset>();
}

/// A run that does less than the stored preset may just have forgotten its flag. It is meant only if the user has set
/// the option that tells the two apart.
bool is_meant(const Options& options, Preset stored) {
  const Preset preset = preset_of(options);
  if (preset == Preset::none) return stored == Preset::none || options.infer_column_types.is_chosen();
  return preset == Preset::sniff || stored != Preset::sniff || options.sniff.is_chosen();
}

}  // namespace

Status note_preset(const Options& options, const Libraries& libraries) {
  WIDEN_ASSIGN(const std::optional<Preset> stored, stored_preset(options, libraries));
  if (file_options(options).schema_location.empty() || stored == preset_of(options) ||
      !is_meant(options, stored.value_or(Preset::none)))
    return {};
  // A schema location may be read-only, for as long as its schema does not change.
  if (!is_in_store(file_options(options).schema_location) &&
      ::access(file_options(options).schema_location.c_str(), W_OK) != 0)
    return {};
  WIDEN_ASSIGN(const std::shared_ptr<Storage> storage,
               storage_for(file_options(options).schema_location, options, libraries));
  return storage->replace(preset_text(preset_of(options)), preset_path(options));
}

Result<std::string> preset_warning(const Options& options, const Libraries& libraries) {
  WIDEN_ASSIGN(const std::optional<Preset> stored, stored_preset(options, libraries));
  const Preset preset = preset_of(options);
  if (stored.value_or(preset) == preset) return std::string();
  const std::string before(preset_name(*stored));
  std::string text =
      "the stored schema was made with " + before + ", and this run has " + std::string(preset_name(preset));
  if (is_meant(options, *stored)) return text + "; the columns that are there keep their types";
  return text +
         (preset == Preset::none ? ", so a new column would be STRING for good" : ", and follows the stored recipe") +
         ". Add " + before + " or, if this is meant, -o " +
         (preset == Preset::none ? "inferColumnTypes=false" : "sniff=false");
}

}}}  // namespace widen
