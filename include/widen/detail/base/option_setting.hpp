// Finds an option by its name, and says why a name is refused.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <array>
#include <map>
#include <memory>

#include "widen/detail/base/column_names.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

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
  const bool is_name = row.name == "rename";
  if (!row.has(of_a_column))
    return usage_error(errors::unsupported_option, std::string(row.name) + " holds for all columns",
                       "Leave out the brackets");
  Setting setting{option_for(row.name, column), std::string(value)};
  Options alone;
  Expectation expected = is_value_option(row) ? row.field.set(alone, value, Origin::user)
                                              : Expectation(is_name && value.empty() ? "a name" : "");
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

inline Status set_file_encoding(Options& options, const std::string& glob, std::string_view value) {
  if (glob.empty()) return invalid_value("encoding[]", cited(value), "a pattern for files in the brackets");
  options.file_encodings.push_back({"encoding[" + glob + "]", std::string(value)});
  return {};
}

/// `place` has the file's order, the offset of what holds the value, its position there and its name, with colons.
inline Status add_late_value(Options& options, std::string_view place, std::string_view value) {
  const Error refusal = invalid_value("lateValue", cited(place), "a place that sniffing has found");
  std::array<std::uint64_t, 3> numbers{};
  for (std::uint64_t& number : numbers) {
    const std::size_t colon = place.find(':');
    if (colon == std::string_view::npos || !read_value(place.substr(0, colon), number).empty()) return refusal;
    place.remove_prefix(colon + 1);
  }
  // Copies of the options share the values, so those that are shared are copied before they change.
  using ByFile = std::map<std::uint64_t, LateValues>;
  const auto own = options.late_values.use_count() == 1
                       ? std::const_pointer_cast<ByFile>(options.late_values)
                       : std::make_shared<ByFile>(options.late_values ? *options.late_values : ByFile());
  options.late_values = own;
  std::vector<OuterValue>& values = (*own)[numbers[0]][numbers[1]];
  if (numbers[2] > values.size()) return refusal;
  const auto position = static_cast<std::size_t>(numbers[2]);
  values.resize(std::max(values.size(), position + 1));
  values[position] = OuterValue{std::string(place), std::string(value)};
  return {};
}

inline Error refusal_of_option(std::string_view name, std::span<const OptionInfo> taken) {
  for (const std::span<const OptionInfo> table : {core_options(), taken}) {
    if (const OptionInfo* const row = find_option(name, table))
      return usage_error(errors::unsupported_option, "There is no use for " + std::string(row->name) + " here",
                         "Leave it out");
  }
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

}}}  // namespace widen
