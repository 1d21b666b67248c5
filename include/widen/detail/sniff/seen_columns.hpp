// The columns of a profile that advice can be about: each with its evidence, and with its type if that is settled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/infer/resolver.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class Family : std::uint8_t { none, number, date_time, boolean };

/// Gives the family of the values of a node, if they have one. Null markers belong to any.
inline Family family_of(const Node& node) {
  const Kinds kinds = node.kinds();
  const bool has_numbers = (kinds & number_kinds) != 0 || node.clues.numbers != 0;
  const bool has_dates = (kinds & temporal_kinds) != 0 || !node.clues.dates.empty();
  const bool has_truths = (kinds & bits_of(Kind::boolean)) != 0 || node.clues.truths != 0;
  if (node.clues.is_hopeless || !node.odd.places.empty() || (kinds & nested_kinds) != 0 ||
      int{has_numbers} + int{has_dates} + int{has_truths} != 1)
    return Family::none;
  return has_numbers ? Family::number : has_dates ? Family::date_time : Family::boolean;
}

constexpr Family family_of(Scalar type) {
  return is_number(type)     ? Family::number
         : is_temporal(type) ? Family::date_time
         : type == boolean   ? Family::boolean
                             : Family::none;
}

struct SeenColumn {
  Path path;
  std::string name;  ///< The name is dotted.
  Evidence evidence;
  std::optional<Scalar> type{};  ///< The type is given by the known schema or a hint.
  bool is_declared = false;

  Family family() const { return type ? family_of(*type) : family_of(*evidence); }
  Setting setting(std::string_view option, std::string value) const {
    return {option_for(option, name), std::move(value)};
  }

  /// Gives the advice that the column's first text goes against the feed's recipe.
  Advice contradiction(const std::string& problem, std::vector<Recipe> choices) const {
    Advice advice{path, example() + " " + problem + ", so a value that fits both ways could be misread",
                  std::move(choices), false, true};
    advice.is_contradiction = true;
    return advice;
  }

  /// The first value of these kinds, as messages show it.
  std::string example(Kinds kinds = bits_of(Kind::text)) const {
    const Place* first = nullptr;
    for (const Fact& fact : evidence->facts) {
      if (fact.shape.is(kinds) && (first == nullptr || fact.first < *first)) first = &fact.first;
    }
    return first == nullptr || bit_among(null_markers, first->value) != 0 ? "a value" : cited(first->value);
  }
};

class SeenColumns {
 public:
  SeenColumns(const Node& root, const Schema& known, const Options& options, const std::vector<Hint>& hints)
      : options_(options), hints_(hints), resolver_(options, hints) {
    visit_fields(known.fields, root, true);
    // An option could not tell two such columns apart.
    if (std::any_of(keys.begin(), keys.end(), [](const auto& entry) { return entry.second != 1; }))
      std::erase_if(scalars, [&](const SeenColumn& column) { return keys[column_key(column.name)] != 1; });
  }

  /// These leave out the columns that no option could type: the values of maps and of key=value folders, and columns
  /// that are not typed.
  std::vector<SeenColumn> scalars;
  TextMap<std::size_t> keys;  ///< This tells how many fields have each `column_key`, with and without values.

 private:
  void visit_fields(const std::vector<Field>& fields, const Node& node, bool is_known) {
    Matching matching = match_members(fields, node, dotted(path_, options_), options_);
    for (std::size_t i = 0; i < fields.size(); ++i) visit(fields[i], matching.known[i], is_known, true);
    if (!is_known || matching.unknown.empty()) return;
    std::vector<Field> all = fields;
    std::size_t position = fields.size();
    for (const Evidence& added : resolver_.add_fields(all, std::move(matching.unknown), node.cells, path_))
      visit(all[position++], added, false, true);
  }

  void visit(const Field& field, const Evidence& evidence, bool is_known, bool is_named) {
    const PathStep step(path_, field.name);
    if (is_named) names_.push_back(field.name);
    if (is_named) ++keys[column_key(join_text(names_, "."))];
    const auto is_its_hint = [&](const Hint& hint) {
      return hint.path.size() == path_.size() && starts_with_path(hint.path, path_);
    };
    const auto hint = std::find_if(hints_.begin(), hints_.end(), is_its_hint);
    if (hint == hints_.end() || is_known) {
      visit_values(field, evidence, is_known && !is_undecided(field));
    } else {
      Field hinted{field.name, hint->type};
      declare(hinted);
      visit_values(hinted, evidence, true);
    }
    if (is_named) names_.pop_back();
  }

  void visit_values(const Field& field, const Evidence& evidence, bool is_known) {
    const Node nothing;
    if (field.type.is_nested()) parents_.push_back(evidence);
    if (field.type.id() == TypeId::structure)
      return visit_fields(field.type.fields, evidence ? *evidence : nothing, is_known);
    if (field.type.id() == TypeId::array) {
      const Node* const items = evidence ? evidence->child(Node::element()) : nullptr;
      const bool is_xml = evidence && is_from(*evidence, Syntax::xml);
      return visit(field.type.fields[0],
                   is_xml             ? evidence
                   : items != nullptr ? Evidence(*items)
                                      : Evidence(),
                   is_known, false);
    }
    if (!evidence || evidence->first.line == 0 || field.type.is_nested()) return;
    const bool is_typed =
        options_.infer_column_types && !(options_.primitives_as_string && is_from(*evidence, Syntax::json));
    if (is_known || is_typed)
      scalars.push_back({path_, join_text(names_, "."), evidence,
                         is_known ? std::optional(field.type.scalar) : std::nullopt, field.declared});
  }

  const Options& options_;
  const std::vector<Hint>& hints_;
  Resolver resolver_;
  Path path_;
  Path names_;                     ///< The path without the items of arrays.
  std::vector<Evidence> parents_;  ///< A node that was merged from several spellings owns the nodes of its members.
};

}}}  // namespace widen
