// Setting options by their names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/base/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// What the table says of an option beside its field.
enum OptionTraits : std::uint8_t {
  in_recipe = 1,              ///< It holds for a whole feed, and so is stored with the schema.
  of_a_column = 2,            ///< It may name a column, as in `nullValue[age]`.
  adds_up = 4 | of_a_column,  ///< One column may have several values of it.
  not_in_digest = 8,          ///< It has no say in whether a file can be read, or it is secret.
};

struct OptionState {
  std::optional<std::string> text;  ///< An option that is unset has none.
  bool is_chosen = false;
};

struct OptionField {
  /// Takes the text and gives the empty string, or else gives what it expected.
  std::string (*set)(Options&, std::string_view, Origin) = nullptr;
  OptionState (*look)(const Options&) = nullptr;
  unsigned traits = 0;
};

}  // namespace detail

/// Describes an option, as a row of the table from which the help and the manual are made. For an option of your own,
/// give the five texts. `set_option` then puts its value into `Options::extra`.
struct OptionInfo {
  std::string_view group;
  std::string_view name;
  std::string_view alias;
  std::string_view default_text;
  std::string_view help;
  detail::OptionField field{};

  bool has(detail::OptionTraits trait) const { return (field.traits & trait) == trait; }
};

/// The options that have a field in Options.
WIDEN_API std::span<const OptionInfo> core_options();

/// Options of Databricks that widen lacks, and refuses by name.
WIDEN_API std::vector<std::string> refused_options();

/// Sets one of the options in `taken`, and refuses any other. They may include options of your own.
WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value,
                            std::span<const OptionInfo> taken);

/// Sets an option of the core by its name in docs/options.md, in any letter case and with or without `cloudFiles.`. A
/// spelling of values may name a column, as in `nullValue[age]`, and such values add up.
///
/// It is a template only so that it gives way to the function in the adapters' headers, which knows their options too.
template <class = void>
Status set_option(Options& options, std::string_view name, std::string_view value) {
  return set_option(options, name, value, core_options());
}

namespace detail {

WIDEN_API Status set_option_as(Origin origin, Options& options, std::string_view name, std::string_view value,
                               std::span<const OptionInfo> taken);

/// Tells whether the user, a recipe or sniffing has set the option of the core that has this name.
WIDEN_API bool is_chosen(const Options& options, std::string_view name);

/// Gives those options of the rows that were chosen or differ from their defaults, and then those that name a column.
WIDEN_API Recipe settings_in(const Options& options, std::span<const OptionInfo> rows,
                             bool (*is_wanted)(const OptionInfo&));

}  // namespace detail

/// Sets each in turn. Gives a warning for a spelling of values, such as `nullValue`, that a later one replaces.
WIDEN_API Result<std::vector<std::string>> set_options(Options& options, const Recipe& settings,
                                                       std::span<const OptionInfo> taken);

/// What a message may show of a text that was meant to begin with an option's name. After a slip such as `:` for `=`,
/// the rest may be a key, and so becomes `...`.
WIDEN_API std::string shown_option_name(std::string_view text, std::span<const OptionInfo> taken);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/base/option_table_impl.hpp"
#endif
