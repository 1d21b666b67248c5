// The definitions of recipe.hpp.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/json_text.hpp"
#include "widen/base/option_table.hpp"
#include "widen/base/recipe.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Options that only make sense together. If one of them is given, a recipe adds none of the others.
inline std::string_view family_of(std::string_view name) {
  name = plain_option(name);
  return name == "timestampFormat" ? "dateFormat" : name == "thousandsSeparator" ? "decimalSeparator" : name;
}

WIDEN_API Recipe lasting_part(Recipe recipe) {
  std::erase_if(recipe, [](const Setting& setting) {
    if (setting.name == "quote" || setting.name == "escape") return setting.value == "\"";
    return setting.value.empty() &&
           (plain_option(setting.name) == "decimalSeparator" || setting.name == "rowPath" || setting.name == "rowTag");
  });
  return recipe;
}

}  // namespace detail

WIDEN_API Recipe recipe_of(const Options& options) {
  return detail::settings_in(options, core_options(), [](const OptionInfo& row) { return row.has(detail::in_recipe); });
}

WIDEN_API Status apply_recipe(Options& options, const Recipe& recipe) {
  using detail::family_of;
  const auto key_of = [](const Setting& setting) {
    const std::optional<std::string> column = detail::column_of(setting.name);
    return column ? std::string(family_of(setting.name)) + "[" + detail::column_key(*column) : setting.name;
  };
  std::set<std::string> given;
  std::set<std::string, std::less<>> given_for_all;
  for (const Setting& setting : recipe_of(options)) {
    // What the recipe has too was given when it was made, and the rest of it was found with that in force.
    if (std::find(recipe.begin(), recipe.end(), setting) != recipe.end()) continue;
    given.insert(key_of(setting));
    if (!detail::column_of(setting.name) && setting.name != "nullValue") given_for_all.emplace(family_of(setting.name));
  }
  for (const Setting& setting : recipe) {
    if (given.contains(key_of(setting)) ||
        (detail::column_of(setting.name) && given_for_all.contains(family_of(setting.name))))
      continue;
    WIDEN_TRY(detail::set_option_as(Origin::recipe, options, setting.name, setting.value, core_options()));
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
    text += ",\n  " + json_string(setting.name) + ": " +
            (own.size() == 1 ? json_string(own[0]) : detail::json_array(own, json_string));
  }
  return text + "\n}";
}

}}  // namespace widen
