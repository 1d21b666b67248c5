// Advice for many columns with one cause, as one line.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "widen/detail/base/column_names.hpp"
#include "widen/detail/sniff/advice_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives a text that is equal for advice that differs only in its column and in the values that it quotes.
inline std::string cause_of(const Advice& advice) {
  std::string cause = advice.is_taken ? "+" : "-";
  for (const Recipe& choice : advice.choices) {
    for (const Setting& setting : choice) cause.append(plain_option(setting.name)).append(json_string(setting.value));
    cause += '|';
  }
  return advice.choices.empty() ? cause + advice.message : cause;
}

/// The groups keep the order of their first members.
inline std::vector<std::vector<const Advice*>> grouped_by_cause(const std::vector<Advice>& advice) {
  std::vector<std::vector<const Advice*>> groups;
  std::map<std::string, std::size_t> positions;
  for (const Advice& one : advice) {
    const std::size_t position =
        one.path.empty() ? groups.size() : positions.emplace(cause_of(one), groups.size()).first->second;
    (position == groups.size() ? groups.emplace_back() : groups[position]).push_back(&one);
  }
  return groups;
}

/// What was taken is shown for the first column alone. What is left to the user is shown for all, so that it works as
/// printed.
inline std::string text_of_group(const std::vector<const Advice*>& group) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> names;
  Advice all = *group[0];
  for (const Advice* one : group) {
    if (names.size() < most_named) names.push_back(printable(path_text(one->path)));
    for (std::size_t i = 0; i < all.choices.size() && one != group[0] && !all.is_taken; ++i)
      all.choices[i].insert(all.choices[i].end(), one->choices[i].begin(), one->choices[i].end());
  }
  const std::string more =
      group.size() > most_named ? " and " + std::to_string(group.size() - most_named) + " more" : "";
  return join_text(names, ", ") + more + ": " + advice_text(all) + (all.is_taken ? " and the like" : "");
}

}}}  // namespace widen
