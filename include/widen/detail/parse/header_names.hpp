// The names of columns that a header gives, or that have none.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string positional_name(std::size_t index) { return "_c" + std::to_string(index); }

/// Blank names get their position, and duplicates their index.
inline std::vector<std::string> distinct_names(std::vector<std::string> names) {
  TextMap<std::size_t> uses;
  for (const std::string& name : names) ++uses[fold_case(name)];
  const auto stands_alone = [&](const std::string& name) { return !name.empty() && uses[fold_case(name)] == 1; };
  UniqueNames taken;
  for (const std::string& name : names) {
    if (stands_alone(name)) taken.reserve(name);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!stands_alone(names[i]))
      names[i] = taken.take(names[i].empty() ? positional_name(i) : names[i] + std::to_string(i));
  }
  return names;
}

/// Tells whether a whole number in a first row may be a year, and so a name.
constexpr bool is_in_range_of_years(std::string_view number) {
  return number.size() == 4 && number > "1500" && number < "2200";
}

}}}  // namespace widen
