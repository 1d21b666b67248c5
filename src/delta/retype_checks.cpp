#include "delta/retype_checks.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/option_layers.hpp"
#include "io/recipe_json.hpp"
#include "widen/detail/base/column_names.hpp"
#include "widen/detail/convert/printed_type.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/sniff/advice_text.hpp"
#include "widen/formats.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The options under which sniffing would give these texts a type, as flags for a shell; empty if there are none.
std::string flags_that_read(const Path& path, const std::vector<std::string>& json_texts) {
  std::string csv = "v\n";
  for (const std::string& json : json_texts) csv += sql_name(json_text_value(json)) + "\n";  // CSV quotes as SQL does.
  Options options = Options::automatic();
  options.separator = "\t";
  options.header = true;
  const Result<Profile> evidence = profile<Csv>(csv, options, {}, {ProfileDepth::advice});
  const Result<std::vector<Advice>> advice = evidence ? advise(*evidence, options) : evidence.error();
  std::vector<std::string> choices;
  for (const Advice& one : advice ? *advice : std::vector<Advice>()) {
    for (std::size_t i = 0; !one.path.empty() && i < one.choices.size(); ++i) {
      std::vector<std::string> flags;
      for (Setting setting : one.choices[i]) {
        if (!column_of(setting.name)) continue;
        setting.name = option_for(plain_option(setting.name), join_text(path, "."));
        flags.push_back("-o " + shell_word(setting.to_string()));
      }
      if (!flags.empty()) choices.push_back(join_text(flags, " "));
    }
  }
  return join_text(choices, " or ");
}

}  // namespace

Status check_few_rescued(const RetypeCounts& counts, const Options& options) {
  for (const auto& [path, field] : counts.fields) {
    if (2 * field.rescued <= field.values || table_options(options).allow_most_rescued) continue;
    const std::string flags = flags_that_read(path, field.samples);
    return input_error(errors::most_values_rescued,
                       std::to_string(field.rescued) + " of the " + std::to_string(field.values) + " values of " +
                           printable(path_text(path)) + " would be rescued, such as " +
                           cited(json_text_value(field.samples[0])) + ". Nothing has changed",
                       (flags.empty() ? "Give a type that holds them, or options that tell their spelling"
                                      : "Read them with " + printable(flags)) +
                           "; to have them rescued, add -o allowMostRescued=true");
  }
  return {};
}

Result<std::optional<Type>> type_before_string(const DeltaLog& log, const std::string& name) {
  for (std::int64_t version = log.snapshot().version; version >= 0; --version) {
    WIDEN_ASSIGN(const std::optional<Actions> commit, log.read_commit(version));
    if (!commit) break;
    if (!commit->metadata) continue;
    const Field* const column = find_field(commit->metadata->schema.fields, name);
    if (column == nullptr) break;
    if (column->type != string) return std::optional(with_former_types(string, column->type));
  }
  return std::optional<Type>();
}

}}}  // namespace widen
