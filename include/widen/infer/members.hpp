// Views of a profile's nodes as a schema sees them: spellings of one name together, and XML text as a member.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "widen/infer/field_index.hpp"
#include "widen/infer/profile_data.hpp"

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
};

inline bool is_from(const Node& node, Syntax syntax) {
  return std::any_of(node.facts.begin(), node.facts.end(),
                     [&](const Fact& fact) { return fact.shape.syntax == syntax; });
}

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
  text->markers = node.markers;
  text->common_spellings = node.common_spellings;
  return text;
}

/// In the order first seen, with partition columns last.
inline std::vector<Member> members_of(const Node& node, const Options& options) {
  std::vector<Member> members;
  for (const auto& [key, child] : node.children) {
    if (key.first != Role::element) members.push_back({key.first, key.second, Evidence(child)});
  }
  if (is_from(node, Syntax::xml) && (node.kinds() & ~nested_kinds) != 0) {
    members.push_back({Role::text, options.value_tag, Evidence(text_as_member(node))});
  }
  std::stable_sort(members.begin(), members.end(), [](const Member& a, const Member& b) {
    const bool is_partition = a.role == Role::partition;
    return is_partition != (b.role == Role::partition) ? !is_partition : a.evidence->first < b.evidence->first;
  });
  return members;
}

/// Names that differ only in letter case become one member, spelled as first seen.
inline std::vector<Member> merge_spellings(std::vector<Member> members) {
  std::vector<Member> merged;
  TextMap<std::size_t> positions;
  for (Member& member : members) {
    const auto [position, is_new] = positions.emplace(source_of(member.name, member.role), merged.size());
    if (is_new) {
      merged.push_back(std::move(member));
    } else {
      merged[position->second].evidence.add(member.evidence);
    }
  }
  return merged;
}

inline Evidence all_values(const std::vector<Member>& members) {
  Evidence values;
  for (const Member& member : members) values.add(member.evidence);
  return values;
}

}}}  // namespace widen
