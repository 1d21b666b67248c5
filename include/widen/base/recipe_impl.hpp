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
  Recipe recipe;
  const auto text = [&](const char* name, const std::string& value, std::string_view usual = {}) {
    if (value != usual || options.named.contains(name)) recipe.push_back({name, value});
  };
  const auto truth = [&](const char* name, std::optional<bool> value) {
    if (value) recipe.push_back({name, *value ? "true" : "false"});
  };
  const auto flag = [&](const char* name, bool value) { text(name, value ? "true" : "false", "false"); };
  const auto character = [](char c) { return std::string(c == '\0' ? 0 : 1, c); };

  flag("sniff", options.sniff);
  truth("headroom", options.headroom);
  truth("cleanNames", options.clean_names);
  truth("header", options.header);
  truth("trailingSeparator", options.trailing_separator);
  truth("skipFillerRows", options.skip_filler_rows);
  text("quote", character(options.quote), "\"");
  text("escape", character(options.escape), "\"");
  text("rowPath", options.row_path);
  text("rowTag", options.row_tag);
  flag("includeAncestors", options.include_ancestors);
  text("nullValue", options.null_value);
  text("dateFormat", options.date_format);
  text("timestampFormat", options.timestamp_format);
  text("twoDigitYears",
       std::to_string(options.two_digit_years.first) + "-" + std::to_string(options.two_digit_years.last), "2000-2099");
  text("decimalSeparator", character(options.decimal_separator), ".");
  text("thousandsSeparator", options.thousands_separator);
  flag("accountingNumbers", options.accounting_numbers);
  text("currencySymbol", options.currency_symbol);
  text("trueValue", options.true_value);
  text("falseValue", options.false_value);
  for (const auto& column : options.column_options)
    recipe.insert(recipe.end(), column.second.begin(), column.second.end());
  return recipe;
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
    WIDEN_TRY(set_option(options, setting.name, setting.value));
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
