// Views of a profile's nodes as a schema sees them: spellings of one name together, and XML text as a member.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/infer/profile_data.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The evidence of one node, or of several merged, as for `id` and `ID`. One node is only pointed to; merging makes a
/// copy.
class Evidence {
 public:
  Evidence() = default;
  explicit Evidence(const Node& node) : node_(&node) {}
  explicit Evidence(std::shared_ptr<Node> made) : node_(made.get()), owned_(std::move(made)) {}

  void add(const Evidence& other) {
    if (node_ == nullptr) {
      *this = other;
      return;
    }
    if (owned_.use_count() != 1) owned_ = std::make_shared<Node>(*node_);
    node_ = owned_.get();
    owned_->merge(*other, UINT64_MAX);
  }

  explicit operator bool() const { return node_ != nullptr; }
  const Node& operator*() const { return *node_; }
  const Node* operator->() const { return node_; }

 private:
  const Node* node_ = nullptr;
  std::shared_ptr<Node> owned_;
};

struct Member {
  Role role = Role::member;
  std::string name;
  Evidence evidence;
  std::vector<std::string> other_spellings{};
};

inline bool is_from(const Node& node, Syntax syntax) {
  return std::any_of(node.facts.begin(), node.facts.end(),
                     [&](const Fact& fact) { return fact.shape.syntax == syntax; });
}

/// The cells of a workbook count as JSON, and may share a column with those of CSV.
inline bool is_only_from_json(const Node& node) { return is_from(node, Syntax::json) && !is_from(node, Syntax::csv); }

/// The plain text that an XML element has in some rows, as the evidence of its `valueTag`.
inline std::shared_ptr<Node> text_as_member(const Node& node) {
  auto text = std::make_shared<Node>();
  for (const Fact& fact : node.facts) {
    if (fact.shape.is(nested_kinds)) continue;
    text->facts.push_back(fact);
    text->first = std::min(text->first, fact.first);
  }
  text->cells = node.cells - node.nulls - node.objects;
  text->texts = node.texts;
  text->clues = node.clues;
  text->odd = node.odd;
  text->witnesses = node.witnesses;
  text->last_order = node.last_order;
  return text;
}

/// Gives the members in the order first seen, with partition columns last.
inline std::vector<Member> members_of(const Node& node, const Options& options) {
  std::vector<Member> members;
  members.reserve(node.children.size() + 1);
  for (const auto& [key, child] : node.children) {
    if (key.first != Role::element) members.push_back({key.first, key.second, Evidence(child)});
  }
  if (is_from(node, Syntax::xml) && (node.kinds() & ~nested_kinds) != 0) {
    members.push_back({Role::text, options.value_tag, Evidence(text_as_member(node))});
  }
  // Members are slow to move, so their addresses are sorted.
  std::vector<Member*> order;
  order.reserve(members.size());
  for (Member& member : members) order.push_back(&member);
  sort_stably(order, [](const Member* a, const Member* b) {
    const bool is_partition = a->role == Role::partition;
    return is_partition != (b->role == Role::partition) ? !is_partition : a->evidence->first < b->evidence->first;
  });
  std::vector<Member> sorted;
  sorted.reserve(members.size());
  for (Member* member : order) sorted.push_back(std::move(*member));
  return sorted;
}

/// Tells whether one file has both. A profile knows the first and the last file of each, and the twins in a header.
inline bool share_a_file(const Node& a, const Node& b) {
  return (a.has_twin && b.has_twin) || a.first.order == b.first.order || a.first.order == b.last_order ||
         a.last_order == b.first.order || a.last_order == b.last_order;
}

/// Names that mean one column become one member, spelled as first seen. `parent` is the dotted name of their struct.
inline std::vector<Member> merge_spellings(std::vector<Member> members, const std::optional<std::string>& parent,
                                           const Options& options) {
  std::vector<Member> merged;
  TextMap<std::size_t> positions;
  TextMap<std::size_t> respelled;
  merged.reserve(members.size());
  positions.reserve(members.size());
  respelled.reserve(members.size());
  // An attribute, an element and its text are three columns under one name.
  const auto in_role = [](std::string key, Role role) {
    return key += role == Role::attribute ? '@' : role == Role::text ? '#' : '.';
  };
  for (Member& member : members) {
    const std::optional<std::string> target = renamed(member.name, parent, options);
    const std::string name = target.value_or(member.name);
    const auto [position, is_new] = positions.try_emplace(in_role(fold_case(name), member.role), merged.size());
    if (const std::string key = is_new && cleans_names(options) ? name_key(name) : ""; !is_only_punctuation(key)) {
      const auto [like, is_first] = respelled.try_emplace(in_role(key, member.role), merged.size());
      if (!is_first && (target || !share_a_file(*merged[like->second].evidence, *member.evidence)))
        position->second = like->second;
    }
    if (position->second == merged.size()) {
      merged.push_back(std::move(member));
    } else {
      merged[position->second].evidence.add(member.evidence);
      merged[position->second].other_spellings.push_back(std::move(member.name));
    }
  }
  return merged;
}

/// The members of a node, sorted by the fields that they fill.
struct Matching {
  std::vector<Evidence> known;  ///< The evidence is listed by field.
  std::vector<Member> unknown{};
  std::vector<std::pair<std::string, std::size_t>>
      respelled{};  ///< Input names, and the fields that they only resemble.
};

inline Matching match_members(const std::vector<Field>& fields, const Node& node,
                              const std::optional<std::string>& parent, const Options& options) {
  if (fields.empty()) return {{}, members_of(node, options)};
  const FieldIndex index(fields, parent, options);
  Matching matching{std::vector<Evidence>(fields.size())};
  std::vector<Member> members = members_of(node, options);
  std::vector<FieldIndex::Match> matches;
  matches.reserve(members.size());
  for (const Member& member : members) {
    const FieldIndex::Match& match = matches.emplace_back(index.find(member.name, member.role));
    if (match.field != FieldIndex::none && !match.is_respelled) matching.known[match.field].add(member.evidence);
  }
  // A name that is the field's but for the characters that were cleaned comes before one that only resembles it.
  for (const bool takes_cleaned : {true, false}) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      FieldIndex::Match& match = matches[i];
      if (!match.is_respelled || (clean_name(members[i].name) == fields[match.field].name) != takes_cleaned) continue;
      Evidence& known = matching.known[match.field];
      if (known && share_a_file(*known, *members[i].evidence)) {
        match = {};
        continue;
      }
      known.add(members[i].evidence);
      if (!takes_cleaned) matching.respelled.emplace_back(members[i].name, match.field);
    }
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (matches[i].field == FieldIndex::none && !matches[i].other_case)
      matching.unknown.push_back(std::move(members[i]));
  }
  return matching;
}

/// The dotted name of the struct at a path, as far as any option needs it; none for the row.
inline std::optional<std::string> dotted(const Path& path, const Options& options) {
  if (path.empty()) return std::nullopt;
  return options.column_options.empty() ? "" : join_text(path, ".");
}

inline Evidence all_values(const std::vector<Member>& members) {
  Evidence values;
  for (const Member& member : members) values.add(member.evidence);
  return values;
}

}}}  // namespace widen
