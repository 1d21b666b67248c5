// What the options amount to, where the default of one depends on others.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/column_names.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* default_rescue_column = "_rescued_data";
inline constexpr const char* file_path_key = "_file_path";
inline constexpr const char* metadata_column = "_metadata";

/// Tells whether the format's files bring their own schema.
constexpr bool is_typed(FileFormat format) {
  return !is_among(format, FileFormat::csv, FileFormat::json, FileFormat::xml);
}

inline EvolutionMode evolution_mode(const Options& options) {
  return options.schema_evolution_mode.value_or(EvolutionMode::add_new_columns);
}

inline bool widens_types(const Options& options) {
  return evolution_mode(options) == EvolutionMode::add_new_columns_with_type_widening;
}

inline bool adds_columns(const Options& options) {
  return evolution_mode(options) == EvolutionMode::add_new_columns || widens_types(options);
}

inline bool has_headroom(const Options& options) { return options.headroom.value_or(options.sniff); }

inline bool cleans_names(const Options& options) { return options.clean_names.value_or(options.sniff); }

inline bool drops_trailing_separator(const Options& options) {
  return options.trailing_separator.value_or(options.sniff);
}

/// Gives the preset that the options amount to. `sniff` can be set and unset by itself.
inline Preset preset_of(const Options& options) {
  return options.sniff ? Preset::sniff : options.preset == Preset::databricks ? Preset::databricks : Preset::automatic;
}

/// Tells whether a line that could be misread is kept whole, instead of filling columns as it does in Spark.
inline bool avoids_misreadings(const Options& options) { return preset_of(options) != Preset::databricks; }

/// Tells whether a file may well have a header. With a given schema, only sniffing looks for one beyond the first row.
inline bool expects_header(const Options& options) {
  return options.header.value_or(options.sniff || options.column_names.empty());
}

/// A file whose separator is given is taken line by line, as in Spark, unless it is sniffed.
inline bool finds_lines(const Option<LineCount>& lines, const Options& options) {
  const bool was_found_bare = options.header.origin() == Origin::sniffed || options.header.origin() == Origin::recipe;
  const bool is_usual = options.sniff || (options.separator.empty() && (expects_header(options) || was_found_bare));
  return lines.is_auto || (is_usual && !lines.is_chosen() && lines.count == 0);
}
inline bool finds_lines_above(const Options& options) { return finds_lines(options.skip_rows, options); }
inline bool finds_lines_below(const Options& options) { return finds_lines(options.skip_footer, options); }

inline bool skips_filler_rows(const Options& options) {
  return options.skip_filler_rows.value_or(options.sniff || options.skip_footer.is_auto);
}

inline bool includes_ancestors(const Options& options) { return options.include_ancestors.value_or(options.sniff); }

/// Gives the options for a pass of sniffing. A malformed record does not stop it, since it may be the evidence of
/// another reading.
inline Options for_a_survey(Options options) {
  if (options.mode == ParseMode::fail_fast) options.mode = ParseMode::permissive;
  options.tuning.clues = Clues::surveyed;
  return options;
}

/// The options that name this column; null if there are none.
inline const Recipe* options_of_column(const Options& options, const std::string& dotted_name) {
  if (options.column_options.empty()) return nullptr;
  const auto found = options.column_options.find(column_key(dotted_name));
  return found == options.column_options.end() ? nullptr : &found->second;
}

/// The dotted name of a field, as far as any option needs it.
inline std::string dotted(const std::optional<std::string>& parent, std::string_view name, const Options& options) {
  return options.column_options.empty() ? "" : dotted(parent, name);
}

/// Gives what some settings give one option, in their order.
inline std::vector<std::string> values_of(const Recipe* settings, std::string_view option) {
  std::vector<std::string> values;
  if (settings == nullptr) return values;
  for (const Setting& setting : *settings) {
    if (plain_option(setting.name) == option) values.push_back(setting.value);
  }
  return values;
}

/// The result is empty when misfits are dropped and counted.
inline std::string rescue_column(const Options& options) {
  const bool by_default = options.rescues_by_default && evolution_mode(options) != EvolutionMode::none;
  return options.rescued_data_column.value_or(by_default ? default_rescue_column : "");
}

/// The rescue column of rows that are retyped, which always have one.
inline std::string retype_rescue_column(const Options& options) {
  return options.rescued_data_column.value_or(default_rescue_column);
}

/// Without a rescue column another spelling would be lost, so it is read.
inline bool matches_case(const Options& options) {
  return options.reader_case_sensitive && !rescue_column(options).empty();
}

}}}  // namespace widen
