// What a Profile holds: a tree with the evidence at each path.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/parse/clues.hpp"
#include "widen/detail/values/clues.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Place {
  std::uint64_t order = UINT64_MAX;
  std::string file;
  std::uint64_t offset = 0;
  std::uint64_t line = 0;
  std::string value;  ///< Cut if long.

  friend bool operator==(const Place&, const Place&) = default;
  /// Spelled out, since the strings of libc++ 14 have no `<=>`.
  friend bool operator<(const Place& a, const Place& b) {
    return std::tie(a.order, a.file, a.offset, a.line, a.value) < std::tie(b.order, b.file, b.offset, b.line, b.value);
  }
};

struct Fact {
  Shape shape;
  Place first;

  friend bool operator==(const Fact&, const Fact&) = default;
};

using NodeKey = std::pair<Role, std::string>;

/// The evidence at one path.
struct Node {
  Place first;
  std::vector<Fact> facts;  ///< They are sorted by key.
  std::uint64_t cells = 0;  ///< The nulls count too.
  std::uint64_t nulls = 0;
  std::uint64_t blanks = 0;
  std::uint64_t texts = 0;
  std::uint64_t objects = 0;
  ValueClues clues;
  /// This is the order of the last file that has the path; `first` has that of the first.
  std::uint64_t last_order = 0;
  std::optional<std::string> heading;  ///< The cell of a header that named it, if that is not its name.
  bool is_named_by_header = false;
  bool has_twin = false;   ///< Its header has another name that differs only in punctuation.
  bool repeated = false;   ///< An XML element that stood twice in one parent.
  bool collapsed = false;  ///< Its members are too many to keep apart; `any_member` has all.
  std::map<NodeKey, Node> children;

  static NodeKey any_member() { return {Role::surplus, ""}; }
  static NodeKey element() { return {Role::element, "element"}; }

  const Node* child(const NodeKey& key) const {
    const auto found = children.find(key);
    return found == children.end() ? nullptr : &found->second;
  }

  Kinds kinds() const {
    Kinds seen = 0;
    for (const Fact& fact : facts) seen |= bits_of(fact.shape.kind);
    return seen;
  }

  /// The fact with the shape's key, or where it would stand.
  std::vector<Fact>::iterator position_of(const Shape& shape) {
    return std::partition_point(facts.begin(), facts.end(),
                                [key = shape.key()](const Fact& fact) { return fact.shape.key() < key; });
  }

  void add(const Fact& fact) {
    const auto known = position_of(fact.shape);
    if (known == facts.end() || known->shape.key() != fact.shape.key()) {
      facts.insert(known, fact);
    } else if (fact.shape.rank() != known->shape.rank() ? fact.shape.rank() > known->shape.rank()
                                                        : fact.first < known->first) {
      *known = fact;
    }
  }

  /// Of several headings it keeps the least, so that their order does not matter.
  void add_heading(const std::string& text) {
    if (!heading || text < *heading) heading = text;
  }

  /// An object with more members than `most_members` is collapsed.
  void merge(const Node& other, std::uint64_t most_members) {
    if (other.first < first) first = other.first;
    for (const Fact& fact : other.facts) add(fact);
    cells += other.cells;
    nulls += other.nulls;
    blanks += other.blanks;
    texts += other.texts;
    objects += other.objects;
    clues.merge(other.clues);
    last_order = std::max(last_order, other.last_order);
    if (other.heading) add_heading(*other.heading);
    has_twin = has_twin || other.has_twin;
    is_named_by_header = is_named_by_header || other.is_named_by_header;
    repeated = repeated || other.repeated;
    if (other.collapsed && !collapsed) collapse(most_members);
    for (const auto& [key, child] : other.children) children[key_for(key)].merge(child, most_members);
    if (children.size() > most_members) collapse(most_members);
  }

  NodeKey key_for(const NodeKey& key) const { return collapsed && key.first != Role::element ? any_member() : key; }

  void collapse(std::uint64_t most_members) {
    collapsed = true;
    for (const auto& [key, child] : std::exchange(children, {})) children[key_for(key)].merge(child, most_members);
  }

  void shift_lines(std::uint64_t lines) {
    if (first.line != 0) first.line += lines;
    for (Fact& fact : facts) fact.first.line += fact.first.line == 0 ? 0 : lines;
    for (auto& entry : children) entry.second.shift_lines(lines);
  }

  friend bool operator==(const Node&, const Node&) = default;
};

/// The last row of the last CSV file.
struct LastRow {
  std::uint64_t order = 0;
  std::uint64_t offset = 0;
  std::string total{};  ///< Its label, if that is a word for a total.
  bool is_malformed = false;

  friend bool operator==(const LastRow&, const LastRow&) = default;
  friend bool operator<(const LastRow& a, const LastRow& b) {
    return std::tie(a.order, a.offset, a.total, a.is_malformed) < std::tie(b.order, b.offset, b.total, b.is_malformed);
  }
};

struct ProfileData {
  Node root;
  std::uint64_t malformed = 0;
  std::uint64_t most_members = UINT32_MAX;
  LayoutClues layout;
  LastRow last_row;
  PassedOver passed_over;

  friend bool operator==(const ProfileData&, const ProfileData&) = default;
};

}}}  // namespace widen
