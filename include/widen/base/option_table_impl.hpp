// The definitions of option_table.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/base/option_rows.hpp"
#include "widen/base/option_table.hpp"
#include "widen/base/option_values.hpp"
#include "widen/base/options.hpp"
#include "widen/base/result.hpp"
#include "widen/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

inline const OptionInfo* find_option(std::string_view name, std::span<const OptionInfo> table) {
  const auto found = std::find_if(table.begin(), table.end(), [name](const OptionInfo& row) {
    return equal_ignoring_case(name, row.name) || (!name.empty() && equal_ignoring_case(name, row.alias));
  });
  return found == table.end() ? nullptr : &*found;
}

inline std::string_view without_prefixes(std::string_view name) {
  for (const std::string_view prefix : {"spark.databricks.", "cloudFiles."}) {
    if (equal_ignoring_case(name.substr(0, prefix.size()), prefix)) name.remove_prefix(prefix.size());
  }
  return name;
}

inline bool is_value_option(const OptionInfo& row) { return row.has(of_a_column) && row.field.look != nullptr; }

inline Status set_column_option(Options& options, const OptionInfo& row, const std::string& column,
                                std::string_view value) {
  const bool renames = !is_value_option(row);
  if (!row.has(of_a_column))
    return usage_error(errors::unsupported_option, std::string(row.name) + " holds for all columns",
                       "Leave out the brackets");
  Setting setting{option_for(row.name, column), std::string(value)};
  Options alone;
  Expectation expected =
      renames ? Expectation(value.empty() ? "a name" : "") : row.field.set(alone, value, Origin::user);
  if (valid_utf8_prefix(column) != column.size()) expected = "the column's name in UTF-8";
  if (alone.decimal_separator != '.' && alone.decimal_separator != ',' && !value.empty())
    expected = "a point, a comma or nothing";
  if (alone.thousands_separator.find_first_of("0123456789eE+-") != std::string::npos)
    expected = "what is no part of a number";
  if (!expected.empty()) return invalid_value(printable(setting.name), cited(value), expected);

  Recipe& own = options.column_options[column_key(column)];
  const auto same = std::find_if(own.begin(), own.end(), [&](const Setting& old) {
    return plain_option(old.name) == row.name && (!row.has(adds_up) || old.value == value);
  });
  (same == own.end() ? own.emplace_back() : *same) = std::move(setting);
  return {};
}

inline Error refusal_of_option(std::string_view name, std::span<const OptionInfo> taken) {
  if (const OptionInfo* const row = find_option(name, option_table))
    return usage_error(errors::unsupported_option, "There is no use for " + std::string(row->name) + " here",
                       "Leave it out");
  for (const std::string& known : refused_options()) {
    if (equal_ignoring_case(name, known))
      return usage_error(errors::unsupported_option, "widen does not support the option " + known, "Leave it out");
  }
  std::vector<std::string> names;
  for (const std::span<const OptionInfo> table : {core_options(), taken}) {
    for (const OptionInfo& row : table) names.emplace_back(row.name);
  }
  const std::string shown = shown_option_name(name, taken);
  return usage_error(errors::cf_unknown_option_keys_error, "There is no option " + cited(shown),
                     "The nearest is " + nearest(shown.substr(0, shown.find("...")), names));
}

}  // namespace detail

WIDEN_API std::string shown_option_name(std::string_view text, std::span<const OptionInfo> taken) {
  // Digits end a name too, but for that of S3: they are rare in a mistyped name, and common in a key.
  std::size_t end = detail::equal_ignoring_case(text.substr(0, 2), "s3") ? 2 : 0;
  while (end < text.size() &&
         (detail::is_letter(text[end]) || std::string_view("._- ").find(text[end]) != std::string_view::npos))
    ++end;
  std::size_t known = 0;
  for (const std::span<const OptionInfo> table : {core_options(), taken}) {
    for (const OptionInfo& row : table) {
      if (detail::equal_ignoring_case(text.substr(0, row.name.size()), row.name))
        known = std::max(known, row.name.size());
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

WIDEN_API std::span<const OptionInfo> core_options() { return detail::option_table; }

WIDEN_API std::vector<std::string> refused_options() { return detail::split_text(detail::unsupported_options, ','); }

WIDEN_API Status detail::set_option_as(Origin origin, Options& options, std::string_view name, std::string_view value,
                                       std::span<const OptionInfo> taken) {
  const std::optional<std::string> column = column_of(name);
  name = without_prefixes(column ? plain_option(name) : name);
  const OptionInfo* const row = find_option(name, taken);
  if (row == nullptr) return refusal_of_option(name, taken);
  const bool is_text = valid_utf8_prefix(value) == value.size();
  if (column && is_text) return set_column_option(options, *row, *column, value);
  const Expectation expected = !is_text                    ? "UTF-8 text"
                               : row->field.set != nullptr ? row->field.set(options, value, origin)
                                                           : "";
  if (!expected.empty()) return invalid_value(std::string(row->name), cited(value), expected);
  if (row->field.set == nullptr) options.extra[std::string(row->name)] = value;
  return {};
}

WIDEN_API bool detail::is_chosen(const Options& options, std::string_view name) {
  return find_option(name, option_table)->field.look(options).is_chosen;
}

WIDEN_API Recipe detail::settings_in(const Options& options, std::span<const OptionInfo> rows,
                                     bool (*is_wanted)(const OptionInfo&)) {
  const Options usual;
  Recipe settings;
  for (const OptionInfo& row : rows) {
    if (row.field.look == nullptr || !is_wanted(row)) continue;
    const OptionState state = row.field.look(options);
    if (state.text && (state.is_chosen || state.text != row.field.look(usual).text))
      settings.push_back({std::string(row.name), *state.text});
  }
  for (const auto& column : options.column_options)
    settings.insert(settings.end(), column.second.begin(), column.second.end());
  return settings;
}

WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value,
                            std::span<const OptionInfo> taken) {
  return detail::set_option_as(Origin::user, options, name, value, taken);
}

WIDEN_API Result<std::vector<std::string>> set_options(Options& options, const Recipe& settings,
                                                       std::span<const OptionInfo> taken) {
  std::vector<std::string> warnings;
  std::map<std::string_view, std::string_view> earlier;
  for (const auto& [name, value] : settings) {
    WIDEN_TRY(set_option(options, name, value, taken));
    const OptionInfo* const row = detail::find_option(detail::without_prefixes(name), taken);
    if (row == nullptr || !detail::is_value_option(*row)) continue;
    const std::string_view replaced = std::exchange(earlier.try_emplace(row->name, value).first->second, value);
    if (replaced == value) continue;
    warnings.push_back(std::string(row->name) + " is " + detail::cited(value) + ", and no longer " +
                       detail::cited(replaced) + "; values add up only for one column, as in " +
                       detail::option_for(row->name, "name"));
  }
  return warnings;
}

}}  // namespace widen
