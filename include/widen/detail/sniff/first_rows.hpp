// A shortcut for large inputs. Looking for clues in every text is slow, so it takes the spellings that the first rows
// prove, and keeps them if one pass under them shows that all rows would have proved the same.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "widen/detail/sniff/advice_order.hpp"
#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/detail/sniff/sniffer.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool changes_options(const Advice& advice) { return advice.is_taken || !advice.meanwhile.empty(); }

inline bool takes_option(const Advice& advice, std::string_view option) {
  return std::any_of(advice.choices[0].begin(), advice.choices[0].end(),
                     [&](const Setting& setting) { return plain_option(setting.name) == option; });
}

/// Tells whether the advice was taken, and only tells how one column spells its values.
inline bool is_a_spelling(const Advice& advice) {
  const auto names_a_column = [](const Setting& setting) {
    // The years of all rows must lie close together to prove an order, and the pass under it would not show them.
    const bool may_rest_on_closeness = has_short_year(setting.value) &&
                                       (setting.value.starts_with("yy") || setting.value.starts_with("d")) &&
                                       setting.value.find("MMM") == std::string::npos;
    return column_of(setting.name) && plain_option(setting.name) != "rename" &&
           !(plain_option(setting.name).ends_with("Format") && may_rest_on_closeness);
  };
  return advice.is_taken && (is_only_for_later_files(advice) || !advice.path.empty()) &&
         (advice.path.empty() || std::all_of(advice.choices[0].begin(), advice.choices[0].end(), names_a_column));
}

/// Tells whether the whole input, read with the spellings that were `taken`, leaves no doubt about them.
inline bool bears_out_spellings(const Sniffed& whole, const std::vector<Advice>& taken) {
  std::set<Path> respelled;
  std::set<Path> with_commas;
  std::set<Path> with_brackets;
  for (const Advice& one : taken) {
    if (!one.path.empty()) respelled.insert(one.path);
    if (takes_option(one, "decimalSeparator")) with_commas.insert(one.path);
    if (takes_option(one, "accountingNumbers")) with_brackets.insert(one.path);
  }
  // A null marker may first come anywhere, and says nothing against a spelling.
  const auto reopens = [&](const Advice& one) {
    return !(one.is_taken && takes_only_markers(one)) && (changes_options(one) || respelled.contains(one.path));
  };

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
    const bool has_another_minus =
        with_brackets.contains(column.path) && column.evidence->clues.has(NumberClue::hyphen);
    return has_another_point || has_another_minus ||
           (respelled.contains(column.path) &&
            first_type(shapes_of(column.evidence->facts, kinds), whole.options) == string);
  });
}

/// Gives what `sniff` gives for a new feed, found from its first rows and one pass over all. It gives none where that
/// is not certain. The readings are the same, but the reason that an Advice gives may rest on the first rows alone.
inline std::optional<Sniffed> sniff_by_head(const Survey& head, const Survey& all, const Options& options,
                                            ProfileDepth depth) {
  if (!trim(options.schema_hints).empty()) return std::nullopt;
  // Whatever fails here fails again on the long way, which reports it.
  Result<Sniffed> first = sniff(head, options, {}, depth);
  if (!first) return std::nullopt;
  std::vector<Advice>& taken = first->advice;
  std::erase_if(taken,
                [](const Advice& one) { return !changes_options(one) && !(one.path.empty() && one.may_be_misread); });
  // Null markers alone take one pass on the long way too.
  if (std::all_of(taken.begin(), taken.end(), takes_only_markers) ||
      !std::all_of(taken.begin(), taken.end(), is_a_spelling))
    return std::nullopt;
  Result<Sniffed> whole = sniff(all, std::move(first->options), {}, depth);
  if (!whole || !bears_out_spellings(*whole, taken)) return std::nullopt;
  whole->advice.insert(whole->advice.begin(), taken.begin(), taken.end());
  put_misreadings_first(whole->advice);
  return *std::move(whole);
}

}}}  // namespace widen
