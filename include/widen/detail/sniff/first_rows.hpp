// A shortcut for large inputs. Looking for clues in every text is slow, so it takes the spellings that the first rows
// prove, and keeps them if one pass under them shows that all rows would have proved the same.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool changes_options(const Advice& advice) { return advice.is_taken || !advice.meanwhile.empty(); }

inline bool takes_a_decimal_comma(const Advice& advice) {
  return std::any_of(advice.choices[0].begin(), advice.choices[0].end(),
                     [](const Setting& setting) { return plain_option(setting.name) == "decimalSeparator"; });
}

/// Whether the advice was taken, and only tells how one column spells its values.
inline bool is_a_spelling(const Advice& advice) {
  const auto names_a_column = [](const Setting& setting) {
    return column_of(setting.name) && plain_option(setting.name) != "rename";
  };
  return advice.is_taken && !advice.path.empty() &&
         std::all_of(advice.choices[0].begin(), advice.choices[0].end(), names_a_column);
}

/// Whether the whole input, read with the spellings that were `taken`, leaves no doubt about them.
inline bool bears_out_spellings(const Sniffed& whole, const std::vector<Advice>& taken) {
  std::set<Path> respelled;
  std::set<Path> with_commas;
  for (const Advice& one : taken) {
    respelled.insert(one.path);
    if (takes_a_decimal_comma(one)) with_commas.insert(one.path);
  }
  const auto reopens = [&](const Advice& one) { return changes_options(one) || respelled.contains(one.path); };

  const ProfileData& data = data_of(whole.profile);
  // Without semicolons, a decimal comma depends on how many of a column's values have one.
  if (std::any_of(whole.advice.begin(), whole.advice.end(), reopens) ||
      (!with_commas.empty() && !data.layout.has(Sign::semicolons)))
    return false;
  const Schema none;
  const std::vector<Hint> no_hints;
  const SeenColumns columns(data.root, none, whole.options, no_hints);
  return std::none_of(columns.scalars.begin(), columns.scalars.end(), [&](const SeenColumn& column) {
    const Kinds kinds = column.evidence->kinds();
    // A column that fits both points may have followed its neighbours, which must then all agree.
    const bool has_another_point =
        !with_commas.empty() && !with_commas.contains(column.path) && (kinds & bits_of(Kind::fraction)) != 0;
    return has_another_point || (respelled.contains(column.path) &&
                                 first_type(shapes_of(column.evidence->facts, kinds), whole.options) == string);
  });
}

}}}  // namespace widen
