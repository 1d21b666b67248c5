// When two names mean one column, and how an option names a column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/bytes.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the name without the characters that Delta refuses, and without no-break spaces around it.
inline std::string clean_name(std::string_view name) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::string_view inner = name;
  while (inner.starts_with(no_break_space)) inner = trim_front(inner.substr(no_break_space.size()));
  while (inner.ends_with(no_break_space)) inner = trim_back(inner.substr(0, inner.size() - no_break_space.size()));
  std::string cleaned(inner.empty() ? name : inner);
  const auto is_refused = [](char c) { return is_space(c) || is_among(c, ',', ';', '{', '}', '(', ')', '='); };
  std::replace_if(cleaned.begin(), cleaned.end(), is_refused, '_');
  return cleaned;
}

/// Gives a key that is equal for names that differ only in letter case, spaces and punctuation. Signs such as `%` and
/// `+` mean something. So do the underscore of `_id`, and what stands between digits, as in `Q1.1`.
inline std::string name_key(std::string_view name) {
  const std::string cleaned = fold_case(clean_name(name));
  std::string key = cleaned.starts_with('_') ? "_" : "";
  std::string left_out;
  for (std::size_t at = 0; at < cleaned.size(); ++at) {
    const char c = cleaned[at];
    if (c == '\xC2' && cleaned[at + 1] == '\xA0') {
      ++at;
      left_out += '_';
    } else if ((!is_ascii(c) || c > ' ') &&
               !is_among(c, '_', '-', '.', '/', '\\', ':', '[', ']', '\'', '"', '`', '?', '!', '\x7F')) {
      if (is_digit(c) && !key.empty() && is_digit(key.back())) key += left_out;
      key += c;
      left_out.clear();
    } else {
      left_out += c < ' ' || c == '\x7F' ? '?' : c;
    }
  }
  return key;
}

/// Such names have one key, and yet nothing in common.
constexpr bool is_only_punctuation(std::string_view key) { return key.empty() || key == "_"; }

/// A column as an option names it, such as `order.due`. The items of an array have the name of the array.
inline std::string dotted(const std::optional<std::string>& parent, std::string_view name) {
  return (parent ? *parent + "." : "").append(name);
}

/// Gives a key that is equal for the ways to write one dotted name: with or without backticks, cleaned or not, with or
/// without `element`.
inline std::string column_key(std::string dotted_name) {
  std::erase(dotted_name, '`');
  std::string key;
  for (std::string_view rest = dotted_name; !rest.empty();) {
    const std::string_view step = rest.substr(0, rest.find('.'));
    if (key.empty() || trim(step) != "element") key.append(1, '.').append(name_key(trim(step)));
    rest.remove_prefix(std::min(step.size() + 1, rest.size()));
  }
  return key;
}

/// Spells an option for one column, such as `nullValue[age]`. What would end the name early on a command line, or act
/// on a terminal, gives way to characters under which the column has the same key.
inline std::string option_for(std::string_view option, std::string column) {
  const auto is_awkward = [](char c) { return c == '=' || (is_ascii(c) && (c < ' ' || c == '\x7F')); };
  if (std::any_of(column.begin(), column.end(), is_awkward)) {
    std::vector<std::string> steps = split_text(column, '.');
    for (std::string& step : steps) step = clean_name(step);
    column = join_text(steps, ".") + (!steps.empty() && steps.back().empty() ? "." : "");
    std::replace_if(column.begin(), column.end(), is_awkward, '?');
  }
  return std::string(option) + "[" + column + "]";
}

/// The name of an option without its column.
constexpr std::string_view plain_option(std::string_view name) { return name.substr(0, name.find('[')); }

/// The column that the name of an option has in brackets.
inline std::optional<std::string> column_of(std::string_view name) {
  const std::size_t open = name.find('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return std::nullopt;
  return std::string(name.substr(open + 1, name.size() - open - 2));
}

}}}  // namespace widen
