// The preset that a feed is read with. Its schema location remembers it, since a run without it can spoil a type for
// good.
#pragma once

#include <unistd.h>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "widen/adapters/io/libraries.hpp"
#include "widen/base/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Each has all that the one before has.
inline constexpr std::array<std::string_view, 3> preset_names{"no preset", "--auto", "--sniff"};

inline std::size_t preset_of(const Options& options) {
  return options.sniff ? 2 : options.new_tables_may_widen ? 1 : 0;
}

inline std::string preset_path(const Options& options) {
  return without_last_slash(options.schema_location) + "/_preset";
}
inline std::string preset_text(std::size_t preset) { return "v1\n" + std::string(preset_names[preset]) + "\n"; }

/// None if it is unknown, or of a later release.
inline Result<std::optional<std::size_t>> stored_preset(const Options& options, const Libraries& libraries) {
  if (options.schema_location.empty()) return std::optional<std::size_t>();
  const Result<std::shared_ptr<Storage>> storage = storage_for(options.schema_location, options, libraries);
  WIDEN_TRY(storage);
  const Result<std::optional<std::string>> text = (*storage)->read(preset_path(options));
  WIDEN_TRY(text);
  for (std::size_t preset = 0; preset < preset_names.size(); ++preset) {
    if (*text == preset_text(preset)) return std::optional(preset);
  }
  return std::optional<std::size_t>();
}

/// A lesser preset is stored only if the option that sets it apart is named, and so was not just forgotten.
inline bool is_meant(const Options& options, std::size_t stored) {
  const std::size_t preset = preset_of(options);
  return preset >= stored || options.named.contains(preset == 0 ? "inferColumnTypes" : "sniff");
}

inline Status note_preset(const Options& options, const Libraries& libraries) {
  const Result<std::optional<std::size_t>> stored = stored_preset(options, libraries);
  WIDEN_TRY(stored);
  if (options.schema_location.empty() || *stored == preset_of(options) || !is_meant(options, stored->value_or(0)))
    return {};
  // A schema location may be read-only, for as long as its schema does not change.
  if (!is_in_store(options.schema_location) && ::access(options.schema_location.c_str(), W_OK) != 0) return {};
  const Result<std::shared_ptr<Storage>> storage = storage_for(options.schema_location, options, libraries);
  WIDEN_TRY(storage);
  return (*storage)->replace(preset_text(preset_of(options)), preset_path(options));
}

}  // namespace detail

/// Empty unless the schemaLocation was last used with another preset than these options have.
inline Result<std::string> preset_warning(const Options& options, const Libraries& libraries = {}) {
  const Result<std::optional<std::size_t>> stored = detail::stored_preset(options, libraries);
  WIDEN_TRY(stored);
  const std::size_t preset = detail::preset_of(options);
  if (stored->value_or(preset) == preset) return std::string();
  const std::string before(detail::preset_names[**stored]);
  std::string text =
      "the stored schema was made with " + before + ", and this run has " + std::string(detail::preset_names[preset]);
  if (detail::is_meant(options, **stored)) return text + "; the columns that are there keep their types";
  return text + (preset == 0 ? ", so a new column would be STRING for good" : ", and follows the stored recipe") +
         ". Add " + before + " or, if this is meant, -o " + (preset == 0 ? "inferColumnTypes=false" : "sniff=false");
}

}}  // namespace widen
