// Setting options by their names.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/base/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// An option as help pages show it, and how its text is taken.
struct OptionInfo {
  std::string_view group;
  std::string_view name;
  std::string_view alias;
  std::string_view default_text;
  std::string_view help;
  /// Returns the empty string, or else what it expected. If it is null, any text goes into `Options::extra`.
  std::string (*set)(Options&, std::string_view) = nullptr;
};

/// The options that have a field in Options.
WIDEN_API std::span<const OptionInfo> core_options();

/// Options of Databricks that widen lacks, and refuses by name.
WIDEN_API std::vector<std::string> refused_options();

/// Sets an option by its Databricks name, in any letter case, with or without `cloudFiles.`. A spelling of values may
/// name a column, as in `nullValue[age]`; those add up.
WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value);

/// The same, for a caller that has a use only for the options in `taken`. Those may include options of its own.
WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value,
                            std::span<const OptionInfo> taken);

/// Sets each in turn. Gives a warning for a spelling of values, such as `nullValue`, that a later one replaces.
WIDEN_API Result<std::vector<std::string>> set_options(Options& options, const Recipe& settings,
                                                       std::span<const OptionInfo> taken);

/// What a message may show of a text that was meant to begin with an option's name. After a slip such as `:` for `=`,
/// the rest may be a key, and so becomes `...`.
WIDEN_API std::string shown_option_name(std::string_view text, std::span<const OptionInfo> taken);

/// Reads `10 seconds`, `1 day` or `500ms`, as the options do.
WIDEN_API Result<std::chrono::milliseconds> parse_duration(std::string_view text);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/base/option_table_impl.hpp"
#endif
