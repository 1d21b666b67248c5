// The fourth step of sniffing: the null markers of each column, and how it spells its numbers, dates or booleans.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/sniff/dates.hpp"
#include "widen/detail/sniff/numbers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::optional<Advice> advise_booleans(const SeenColumn& column, const Options& options) {
  const Recipe* const own = options_of_column(options, column.name);
  const Spellings in_force(options, own);
  Recipe recipe;
  const auto add = [&](bool truth, const std::string& word) {
    const auto has_it = [&](const std::vector<std::string>& words) {
      return std::any_of(words.begin(), words.end(),
                         [&](const std::string& held) { return equal_ignoring_case(held, word); });
    };
    if (!has_it(in_force.trues) && !has_it(in_force.falses))
      recipe.push_back(column.setting(truth ? "trueValue" : "falseValue", word));
  };
  const std::uint32_t seen = column.evidence->clues.truths;
  if (column.is_declared && (column.evidence->kinds() & ~bits_of(Kind::boolean)) != 0) {
    for (const char* word : {"t", "y", "yes", "1"}) add(true, word);
    for (const char* word : {"f", "n", "no", "0"}) add(false, word);
  } else {
    for (std::size_t pair = 0; pair < truth_words.size(); pair += 2) {
      const std::uint32_t of_pair = seen >> pair & 3U;
      if (of_pair == 0) continue;
      if (of_pair != 3 && !column.type) return std::nullopt;
      add(true, std::string(truth_words[pair]));
      add(false, std::string(truth_words[pair + 1]));
    }
  }
  if (recipe.empty()) return Advice();
  // The column's own words take the place of those for all columns, so these are given again.
  for (const auto& [option, word] :
       {std::pair("trueValue", &options.true_value), std::pair("falseValue", &options.false_value)}) {
    if (!word->empty() && values_of(own, option).empty()) recipe.push_back(column.setting(option, *word));
  }
  return Advice{column.path, "its texts are booleans", {std::move(recipe)}, true};
}

/// A marker is null only among values of a type, so in a column without one yet it goes with what gives it one.
inline void add_with_markers(const SeenColumn& column, Advice advice, std::vector<Advice>& out) {
  const std::vector<std::string> markers = entries_of(null_markers, column.evidence->clues.markers);
  Recipe nulls;
  std::vector<std::string> shown;
  for (const std::string& marker : markers) {
    nulls.push_back(column.setting("nullValue", marker));
    shown.push_back(cited(marker));
  }
  const std::string about_nulls = join_text(shown, " and ") + (shown.size() == 1 ? " stands" : " stand") + " for null";
  const bool goes_alone = advice.choices.empty() || (column.type && !advice.is_proved);
  if (!nulls.empty() && goes_alone) out.push_back({column.path, about_nulls, {nulls}, true});
  if (!nulls.empty() && !goes_alone) {
    advice.message += ", and " + about_nulls;
    for (Recipe& choice : advice.choices) choice.insert(choice.end(), nulls.begin(), nulls.end());
  }
  if (!advice.message.empty()) out.push_back(std::move(advice));
}

inline void advise_values(const std::vector<SeenColumn>& columns, const Options& options, const LayoutClues& layout,
                          std::vector<Advice>& out) {
  const NumberAdvisor numbers(columns, options, layout);
  for (const SeenColumn& column : columns) {
    const Family family = column.family();
    std::optional<Advice> advice = family == Family::number      ? numbers.advise(column)
                                   : family == Family::date_time ? DateAdvisor(column, options).advise()
                                   : family == Family::boolean   ? advise_booleans(column, options)
                                                                 : std::nullopt;
    if (advice) add_with_markers(column, *std::move(advice), out);
  }
}

}}}  // namespace widen
