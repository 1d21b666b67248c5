// The definitions of options.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/options.hpp"

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/base/option_setting.hpp"
#include "widen/detail/base/recipe_format.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Options that only make sense together. If one of them is given, a recipe adds none of the others.
inline std::string_view family_of(std::string_view name) {
  name = plain_option(name);
  return name == "timestampFormat" ? "dateFormat" : name == "thousandsSeparator" ? "decimalSeparator" : name;
}

WIDEN_API std::string shown_option_name(std::string_view text, std::span<const OptionInfo> taken) {
  // Digits end a name too, but for that of S3: they are rare in a mistyped name, and common in a key.
  std::size_t end = equal_ignoring_case(text.substr(0, 2), "s3") ? 2 : 0;
  while (end < text.size() &&
         (is_letter(text[end]) || std::string_view("._- ").find(text[end]) != std::string_view::npos))
    ++end;
  std::size_t known = 0;
  for (const std::span<const OptionInfo> table : {core_options(), taken}) {
    for (const OptionInfo& row : table) {
      if (equal_ignoring_case(text.substr(0, row.name.size()), row.name)) known = std::max(known, row.name.size());
    }
  }
  // Behind a whole name, more than a few letters are its value.
  constexpr std::size_t longest_slip = 6;
  constexpr std::size_t longest_name = 40;
  if (known != 0 && (end != text.size() || end > known + longest_slip)) {
    end = known;
  } else if (end != text.size() || end > longest_name) {
    end = std::min({end, text.find(' '), text.find('.') < end ? longest_name : longest_slip});
  }
  return std::string(text.substr(0, end)) + (end == text.size() ? "" : "...");
}

WIDEN_API std::span<const OptionInfo> core_options() { return option_table; }

WIDEN_API std::vector<std::string> refused_options() { return split_text(unsupported_options, ','); }

WIDEN_API Status set_option_as(Origin origin, Options& options, std::string_view name, std::string_view value,
                               std::span<const OptionInfo> taken) {
  const std::optional<std::string> column = column_of(name);
  name = without_prefixes(column ? plain_option(name) : name);
  const OptionInfo* const row = find_option(name, taken);
  if (row == nullptr || row->has(not_taken)) return refusal_of_option(name, taken);
  const bool is_text = valid_utf8_prefix(value) == value.size();
  if (column && is_text && row->name == "encoding") return set_file_encoding(options, *column, value);
  if (column && is_text && row->name == "lateValue") return add_late_value(options, *column, value);
  if (column && is_text) return set_column_option(options, *row, *column, value);
  const Expectation expected = !is_text                    ? "UTF-8 text"
                               : row->field.set != nullptr ? row->field.set(options, value, origin)
                                                           : "";
  if (!expected.empty()) return invalid_value(std::string(row->name), cited(value), expected);
  if (row->field.set == nullptr) options.extra[std::string(row->name)] = value;
  return {};
}

WIDEN_API bool is_chosen(const Options& options, std::string_view name) {
  return find_option(name, option_table)->field.look(options).is_chosen;
}

WIDEN_API Recipe settings_in(const Options& options, std::span<const OptionInfo> rows,
                             bool (*is_wanted)(const OptionInfo&)) {
  const Options usual;
  Recipe settings;
  for (const OptionInfo& row : rows) {
    if (row.field.look == nullptr || !is_wanted(row)) continue;
    const OptionState state = row.field.look(options);
    if (state.text && (state.is_chosen || state.text != row.field.look(usual).text))
      settings.push_back({std::string(row.name), *state.text});
  }
  if (const OptionInfo* const encoding = find_option("encoding", rows); encoding != nullptr && is_wanted(*encoding))
    settings.insert(settings.end(), options.file_encodings.begin(), options.file_encodings.end());
  for (const auto& column : options.column_options)
    settings.insert(settings.end(), column.second.begin(), column.second.end());
  return settings;
}

WIDEN_API Result<std::vector<std::string>> set_options(Options& options, const Recipe& settings,
                                                       std::span<const OptionInfo> taken) {
  std::vector<std::string> warnings;
  std::map<std::string_view, std::string_view> earlier;
  for (const auto& [name, value] : settings) {
    WIDEN_TRY(set_option(options, name, value, taken));
    const OptionInfo* const row = find_option(without_prefixes(name), taken);
    if (row == nullptr || !is_value_option(*row)) continue;
    const std::string_view replaced = std::exchange(earlier.try_emplace(row->name, value).first->second, value);
    if (replaced == value) continue;
    warnings.push_back(std::string(row->name) + " is " + cited(value) + ", and no longer " + cited(replaced) +
                       "; values add up only for one column, as in " + option_for(row->name, "name"));
  }
  return warnings;
}

WIDEN_API Recipe recipe_for_same_files(const Options& options) {
  Recipe recipe = recipe_of(options);
  if (!options.late_values) return recipe;
  for (const auto& [file, holders] : *options.late_values) {
    for (const auto& [offset, values] : holders) {
      const std::string place = std::to_string(file) + ":" + std::to_string(offset) + ":";
      for (std::size_t i = 0; i < values.size(); ++i)
        recipe.push_back({"lateValue[" + place + std::to_string(i) + ":" + values[i].name + "]", values[i].text});
    }
  }
  return recipe;
}

WIDEN_API Recipe lasting_part(Recipe recipe) {
  std::erase_if(recipe, [](const Setting& setting) {
    if (setting.name == "quote" || setting.name == "escape") return setting.value == "\"";
    if (plain_option(setting.name) == "lateValue") return true;
    return setting.value.empty() &&
           (plain_option(setting.name) == "decimalSeparator" || setting.name == "rowPath" || setting.name == "rowTag");
  });
  return recipe;
}

}  // namespace detail

WIDEN_API void Options::apply(Preset wanted) {
  const bool evolves = wanted != Preset::databricks;
  preset_of_old_feeds.reset();
  // A task may have its own defaults on top of Databricks', as `infer` has.
  if (std::exchange(preset, wanted) == Preset::databricks && !evolves) return;
  sniff.suggest(wanted == Preset::sniff);
  infer_column_types.suggest(evolves);
  infer_timestamp.suggest(evolves);
  schema_evolution_mode.suggest(evolves ? std::optional(EvolutionMode::add_new_columns_with_type_widening)
                                        : std::nullopt);
  restart_on_evolve.suggest(evolves);
  widen_dates.suggest(evolves);
  reader_case_sensitive.suggest(!evolves);
  either_json_layout = evolves;
}

WIDEN_API Options Options::usual(Preset of_old_feeds) {
  Options options = sniffing();
  options.preset_of_old_feeds = of_old_feeds;
  return options;
}

WIDEN_API Options Options::automatic() {
  Options options;
  options.apply(Preset::automatic);
  return options;
}

WIDEN_API Options Options::sniffing() {
  Options options;
  options.apply(Preset::sniff);
  return options;
}

WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value,
                            std::span<const OptionInfo> taken) {
  return detail::set_option_as(Origin::user, options, name, value, taken);
}

WIDEN_API Recipe recipe_of(const Options& options) {
  return detail::settings_in(options, detail::core_options(),
                             [](const OptionInfo& row) { return row.has(detail::in_recipe); });
}

WIDEN_API Status apply_recipe(Options& options, const Recipe& recipe) {
  using detail::family_of;
  const auto key_of = [](const Setting& setting) {
    const std::optional<std::string> column = detail::column_of(setting.name);
    return column ? std::string(family_of(setting.name)) + "[" + detail::column_key(*column) : setting.name;
  };
  std::set<std::string> given;
  std::set<std::string, std::less<>> given_for_all;
  std::set<std::pair<std::string_view, std::string_view>> stored;
  for (const auto& [name, value] : recipe) stored.emplace(name, value);
  for (const Setting& setting : recipe_of(options)) {
    // What the recipe has too was given when it was made, and the rest of it was found with that in force.
    const bool is_for_all = !detail::column_of(setting.name);
    if (stored.contains({setting.name, setting.value})) {
      if (is_for_all && detail::is_chosen(options, setting.name)) given.insert(setting.name);
      continue;
    }
    given.insert(key_of(setting));
    if (is_for_all && setting.name != "nullValue") given_for_all.emplace(family_of(setting.name));
  }
  for (const Setting& setting : recipe) {
    if (given.contains(key_of(setting)) ||
        (detail::column_of(setting.name) && given_for_all.contains(family_of(setting.name))))
      continue;
    WIDEN_TRY(detail::set_option_as(Origin::recipe, options, setting.name, setting.value, detail::core_options()));
  }
  return {};
}

WIDEN_API std::string to_json(const Recipe& recipe) {
  std::map<std::string, std::vector<std::string>> values;
  for (const auto& [name, value] : recipe) values[name].push_back(value);
  std::string text = "{\n  \"formatVersion\": " + std::to_string(detail::recipe_format);
  for (const Setting& setting : recipe) {
    const std::vector<std::string> own = std::exchange(values[setting.name], {});
    if (own.empty()) continue;
    text += ",\n  " + detail::json_string(setting.name) + ": " +
            (own.size() == 1 ? detail::json_string(own[0]) : detail::json_array(own, detail::json_string));
  }
  return text + "\n}";
}

}}  // namespace widen
