// Finds the value and the place that forced each type.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/infer/resolver.hpp"
#include "widen/detail/sniff/odd_values.hpp"
#include "widen/detail/types/printers.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string reason_for(const Node& node, const Type& type, const Options& options) {
  if (node.facts.empty()) return "undecided: it has only nulls";
  std::vector<Fact> facts = node.facts;
  sort_stably(facts, [](const Fact& a, const Fact& b) { return a.first < b.first; });
  const auto cause = std::partition_point(facts.begin(), facts.end() - 1, [&](const Fact& fact) {
    return !type.is_nested() && first_type(shapes_of({facts.data(), &fact + 1}, ~Kinds{0}), options) != type.scalar;
  });
  // Of the texts, the first that no option could type is to blame, and not one that only needs a pattern.
  const bool has_odd_text = type == string && !node.odd.places.empty();
  const Place& place = has_odd_text && cause->shape.kind == Kind::text ? node.odd.first : cause->first;
  std::string reason = tree_label(type) + " because of " + cited_at(place);
  const Scalar others = first_type(shapes_of(facts, ~bits_of(Kind::text)), options);
  if (cause->shape.kind != Kind::text || others == string || others == void_type) return reason;
  if (node.texts > 1) reason += " and " + std::to_string(node.texts - 1) + " more";
  return reason + "; all other values are " + to_ddl(others);
}

inline Path folded(Path path) {
  for (std::string& name : path) name = fold_case(name);
  return path;
}

inline void collect_explanations(const std::vector<Field>& fields, std::map<Path, Explanation>& found, Path& path,
                                 std::vector<Explanation>& out) {
  for (const Field& field : fields) {
    const PathStep step(path, field.name);
    const Explanation& seen = found[folded(path)];
    out.push_back({path, field.type, seen.nulls, field.declared ? "declared" : seen.reason, seen.advice});
    collect_explanations(field.type.fields, found, path, out);
  }
}

}}}  // namespace widen
