// The fourth step of sniffing: the null markers of each column, and how it spells its numbers, dates or booleans.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/sniff/dates.hpp"
#include "widen/detail/sniff/numbers.hpp"
#include "widen/detail/sniff/odd_values.hpp"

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

/// In a file of commas, `1.250` by itself is a fraction, even if the feed's other files group thousands with points. So
/// is `1,250` in a file of semicolons. A feed whose first files already mix those customs is not held to them.
inline std::optional<Advice> advise_separator(const SeenColumn& column, const Options& options,
                                              const ProfileData& data) {
  const std::vector<std::string> marks = values_of(options_of_column(options, column.name), "thousandsSeparator");
  for (const auto& [mark, usual, other] :
       {std::tuple(".", Sign::semicolons, Sign::commas), std::tuple(",", Sign::commas, Sign::semicolons)}) {
    if (!options.sniff || !options.separator_tells_point || !data.layout.has(other) ||
        std::count(marks.begin(), marks.end(), mark) == 0)
      continue;
    const Recipe mixes{{"sepTellsPoint", "false"}};
    if ((!column.type || column.is_declared) && !data.layout.has(usual))
      return Advice{{}, "the numbers do not follow the custom of the separator", {mixes}, true};
    for (const auto& entry : data.files) {
      const std::set<std::string>& names = entry.second.clues.fractions_by_separator;
      const auto is_this_column = [&](const std::string& name) {
        return column_key(column_name(name, std::nullopt, options)) == column_key(column.name);
      };
      if (!entry.second.has(other) || std::none_of(names.begin(), names.end(), is_this_column)) continue;
      Advice advice{column.path,
                    "the feed groups thousands with " + cited(mark) + ", but " +
                        (entry.second.name.empty() ? "this input" : printable(entry.second.name)) +
                        " has a separator that makes it the decimal sign",
                    {{column.setting("decimalSeparator", mark)}, mixes},
                    false,
                    true};
      advice.is_contradiction = true;
      return advice;
    }
  }
  return std::nullopt;
}

inline void advise_values(const std::vector<SeenColumn>& columns, const Options& options, const ProfileData& data,
                          std::vector<Advice>& out) {
  const NumberAdvisor numbers(columns, options, data.layout);
  for (const SeenColumn& column : columns) {
    const Family family = column.family();
    std::optional<Advice> advice = family == Family::number      ? numbers.advise(column)
                                   : family == Family::date_time ? DateAdvisor(column, options).advise()
                                   : family == Family::boolean   ? advise_booleans(column, options)
                                                                 : std::nullopt;
    std::optional<Advice> changing = advise_changing_option(column, options);
    if (advice) {
      add_with_markers(column, *std::move(advice), out);
    } else if (std::string reason = column.type || changing ? "" : why_it_stays_text(column, data); !reason.empty()) {
      out.push_back({column.path, std::move(reason)});
    }
    if (changing) out.push_back(*std::move(changing));
    std::optional<Advice> custom = family == Family::number ? advise_separator(column, options, data) : std::nullopt;
    if (custom && std::find(out.begin(), out.end(), *custom) == out.end()) out.push_back(*std::move(custom));
  }
}

}}}  // namespace widen
