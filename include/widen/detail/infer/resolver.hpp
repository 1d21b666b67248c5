// Chooses the type of each path of a profile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/infer/choice.hpp"
#include "widen/detail/infer/grouped_numbers.hpp"
#include "widen/detail/infer/members.hpp"
#include "widen/detail/types/hints.hpp"
#include "widen/infer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Resolver {
 public:
  Resolver(const Options& options, const std::vector<Hint>& hints) : options_(options), hints_(hints) {}

  /// This is told each path's evidence, its type, and how many values it could have had.
  std::function<void(const Path&, const Node&, const Type&, std::uint64_t chances)> on_path;
  /// If this is set, a column whose points the files leave in doubt stays text.
  const LayoutClues* layout = nullptr;

  /// It is set when a struct's fields were too many to keep.
  bool overflowed = false;

  /// Tells of the names that were read as a column's, and of the fields that wait for a value.
  std::vector<std::string> notes() const {
    constexpr std::size_t most_named = 8;
    std::vector<std::string> texts = respellings_;
    if (waiting_.empty()) return texts;
    std::vector<std::string> names(waiting_.data(), waiting_.data() + std::min(waiting_.size(), most_named));
    if (waiting_.size() > most_named) names.push_back("and " + std::to_string(waiting_.size() - most_named) + " more");
    texts.push_back("no value yet, and so no column: " + join_text(names, ", "));
    return texts;
  }

  void note_respelling(const std::string& name, const Path& column) {
    if (cleans_names(options_) && fold_case(name) != fold_case(column.back()))
      respellings_.push_back(cited(name) + " is read as the column " + path_text(column));
  }

  bool doubts_points(const Node& node, const Path& path) const {
    return layout != nullptr && keeps_groups_as_text(node, dotted(path, options_).value_or(""), *layout, options_);
  }

  /// Gives a column of numbers its `currencySymbol`.
  void note_currency(Field& field, const Path& path) const {
    if (!is_number(field.type.scalar) || options_.column_options.empty()) return;
    const std::vector<std::string> own = values_of(options_of_column(options_, join_text(path, ".")), "currencySymbol");
    if (own.size() == 1 && !own[0].empty()) field.metadata.emplace(currency_key, json_string(own[0]));
  }

  /// Adds a field for each member, under a name that is not taken. Returns the evidence of those added.
  std::vector<Evidence> add_fields(std::vector<Field>& fields, std::vector<Member> members, std::uint64_t objects,
                                   Path& path) {
    UniqueNames names;
    for (const Field& field : fields) names.reserve(field.name);
    if (path.empty()) reserve_own_names(names, options_);
    const std::optional<std::string> parent = dotted(path, options_);
    members = merge_spellings(std::move(members), parent, options_);
    std::erase_if(members, [&](const Member& member) { return waits(member, path); });
    // A name that is free keeps it, before any `_2` is handed out.
    std::vector<std::pair<std::string, bool>> wanted;
    wanted.reserve(members.size());
    for (const Member& member : members) {
      std::string name = column_name(member.name, parent, options_);
      const bool is_free = names.reserve(name);
      wanted.emplace_back(std::move(name), is_free);
    }
    std::vector<Evidence> added;
    for (const Member& member : members) {
      const auto& [name, is_free] = wanted[added.size()];
      Field field{is_free ? name : names.take(name), {}};
      if (!is_free) field.metadata[source_key] = source_of(member.name, member.role);
      if (path.empty() && member.evidence->facts.empty() && !member.evidence->repeated && options_.infer_column_types) {
        field.metadata[undecided_key] = "true";
      }
      const PathStep step(path, field.name);
      field.type = field_type(*member.evidence, objects, path);
      note_currency(field, path);
      for (const std::string& other : member.other_spellings) note_respelling(other, path);
      fields.push_back(std::move(field));
      added.push_back(member.evidence);
    }
    return added;
  }

  Type field_type(const Node& node, std::uint64_t chances, Path& path) {
    if (!node.repeated || !is_typed(path)) return item_type(node, chances, path);
    const PathStep step(path, "element");
    return Type::array(item_type(node, node.cells, path));
  }

 private:
  static constexpr std::size_t least_map_keys = 201;

  static bool is_hollow(const Node& node) {
    return (node.kinds() & ~nested_kinds) == 0 &&
           std::all_of(node.children.begin(), node.children.end(),
                       [](const auto& entry) { return is_hollow(entry.second); });
  }

  bool waits(const Member& member, Path& path) {
    const bool is_top_level_null = path.empty() && member.evidence->facts.empty();
    if (!hollow_field_waits(options_, is_top_level_null) || !is_hollow(*member.evidence)) return false;
    const PathStep step(path, member.name);
    if (has_headroom(options_)) waiting_.push_back(path_text(path));
    return true;
  }

  bool has_hint(const Path& path, bool below) const {
    return std::any_of(hints_.begin(), hints_.end(), [&](const Hint& hint) {
      return (hint.path.size() > path.size()) == below && starts_with_path(hint.path, path);
    });
  }

  bool is_typed(const Path& path) const {
    return (options_.infer_column_types || has_hint(path, true)) && !has_hint(path, false);
  }

  Type item_type(const Node& node, std::uint64_t chances, Path& path) {
    Type type = is_typed(path) ? inferred(node, path) : string;
    if (on_path) on_path(path, node, type, chances);
    return type;
  }

  Type inferred(const Node& node, Path& path) {
    const Kinds kinds = node.kinds();
    const bool is_opened = has_hint(path, true);
    const auto is = [&](Kind kind) { return kinds == bits_of(kind) || (is_opened && (kinds & bits_of(kind)) != 0); };
    if (is(Kind::object) || ((kinds & bits_of(Kind::object)) != 0 && is_from(node, Syntax::xml))) {
      return object_type(node, path);
    }
    if (is(Kind::array)) {
      const PathStep step(path, "element");
      const Node* const items = node.child(Node::element());
      return Type::array(items == nullptr ? string : item_type(*items, items->cells, path));
    }
    const bool stays_text =
        !options_.infer_column_types || (options_.primitives_as_string && is_from(node, Syntax::json));
    return stays_text || kinds == 0 || doubts_points(node, path) ? string
                                                                 : first_type(shapes_of(node.facts, kinds), options_);
  }

  Type object_type(const Node& node, Path& path) {
    std::vector<Member> members = members_of(node, options_);
    if (has_rare_keys(node, members)) {
      const Evidence values = all_values(members);
      if (share_a_type(*values)) {
        const PathStep step(path, "value");
        return Type::map(string, item_type(*values, values->cells, path));
      }
    }
    overflowed = overflowed || node.collapsed;
    Type type = Type::structure({});
    add_fields(type.fields, std::move(members), node.cells - node.nulls, path);
    return type.fields.empty() ? string : type;
  }

  bool has_rare_keys(const Node& node, const std::vector<Member>& members) const {
    if (!is_from(node, Syntax::json) || members.empty()) return false;
    // Past maxColumns the keys are no longer counted one by one, so their average stands in.
    const std::uint64_t keys_per_member = node.collapsed ? options_.max_columns.get() : 1;
    return (node.collapsed || members.size() >= least_map_keys) &&
           std::all_of(members.begin(), members.end(), [&](const Member& member) {
             return std::max<std::uint64_t>(member.evidence->cells / keys_per_member, 1) * 10 < node.objects;
           });
  }

  bool share_a_type(const Node& values) const {
    const Kinds kinds = values.kinds();
    const bool is_one_kind = (kinds & (kinds - 1)) == 0;
    const bool are_strings = (kinds & ~(temporal_kinds | bits_of(Kind::text))) == 0;
    return is_one_kind || are_strings || first_type(shapes_of(values.facts, kinds), options_) != string;
  }

  const Options& options_;
  const std::vector<Hint>& hints_;
  std::vector<std::string> respellings_;
  std::vector<std::string> waiting_;
};

inline Status check_width(const Schema& schema, bool overflowed, const Options& options) {
  if (overflowed || count_fields(schema.fields) > options.max_columns) return too_many_fields(options);
  return {};
}

inline Result<Inference> infer_with(const Profile& profile, const Options& options,
                                    decltype(Resolver::on_path) on_path) {
  WIDEN_TRY(check_options(options));
  WIDEN_ASSIGN(const std::vector<Hint> hints, parse_hints(options.schema_hints));
  Resolver resolver(options, hints);
  resolver.on_path = std::move(on_path);
  resolver.layout = &data_of(profile).layout;
  Inference result;
  Path path;
  const Node& root = detail::data_of(profile).root;
  resolver.add_fields(result.schema.fields, members_of(root, options), root.cells, path);
  if (profile.malformed() != 0 && options.mode == ParseMode::permissive) {
    result.schema.fields.push_back({options.corrupt_record_column, string});
  }
  result.warnings = apply_hints(result.schema, hints);
  for (std::string& note : resolver.notes()) result.warnings.push_back(std::move(note));
  WIDEN_TRY(check_width(result.schema, resolver.overflowed || root.collapsed, options));
  return result;
}

}}}  // namespace widen
