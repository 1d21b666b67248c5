// Works out the profile under further null markers from the one without them, which spares a pass over the input.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "widen/detail/infer/choice.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool is_null_marker(const Setting& setting) {
  return plain_option(setting.name) == "nullValue" && column_of(setting.name);
}

/// Tells whether sniffing, if it takes the advice, only makes some texts of a column null.
inline bool takes_only_markers(const Advice& advice) {
  return advice.is_proved && std::all_of(advice.choices[0].begin(), advice.choices[0].end(), is_null_marker);
}

/// Counts the texts of a path as nulls. Gives false unless the evidence shows that `markers` has each of them.
inline bool make_texts_null(Node& node, const std::vector<std::string>& markers) {
  ValueClues others = node.clues;
  for (const std::string& marker : markers) others.markers &= ~bit_among(null_markers, marker);
  others.numbers &= ~bits_of(NumberClue::hyphen);
  std::erase_if(node.facts, [](const Fact& fact) { return fact.shape.kind == Kind::text; });
  // A profiler stops looking at a column whose other values are of several kinds.
  if (others != ValueClues() || !node.odd.places.empty() || ColumnProfiler::is_mixed(node.kinds())) return false;
  node.nulls += std::exchange(node.texts, 0);
  node.clues.markers = 0;
  for (const std::string& marker : markers) node.witnesses.texts.erase(marker);
  return true;
}

/// `parent` was profiled under `before`, in a first inference, and `after` has only more null markers. Gives true if it
/// is now what a pass under `after` would give. Otherwise it is of no further use.
inline bool take_markers(Node& parent, const Options& before, const Options& after,
                         const std::optional<std::string>& parent_name = {}) {
  if (parent.collapsed) return false;
  for (auto& [key, node] : parent.children) {
    if (key.first == Role::partition) continue;
    const std::string name = dotted(parent_name, column_name(key.second, parent_name, after));
    const Recipe* const own = options_of_column(after, name);
    const std::vector<std::string> markers = values_of(own, "nullValue");
    if (!markers.empty() && markers != values_of(options_of_column(before, name), "nullValue") &&
        !(values_of(own, "awaitsProof").empty() && make_texts_null(node, markers)))
      return false;
    if (!take_markers(node, before, after, name)) return false;
  }
  return true;
}

}}}  // namespace widen
