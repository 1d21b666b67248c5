// What a Profile holds: a tree with the evidence at each path.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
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

/// Holds the first texts of a column that no option would give a type.
struct OddTexts {
  /// With this many, the column's other texts are no longer studied.
  static constexpr std::size_t most = 8;

  Place first;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> places;  ///< Each is a file's order and an offset, in order.

  bool is_full() const { return places.size() >= most; }

  void merge(const OddTexts& other) {
    if (other.places.empty()) return;
    if (other.first < first) first = other.first;
    for (const auto& place : other.places) places.insert(std::upper_bound(places.begin(), places.end(), place), place);
    places.resize(std::min(places.size(), most));
  }

  friend bool operator==(const OddTexts&, const OddTexts&) = default;
};

/// Holds texts that together show all the clues of a column. Which they are depends on how the input was cut, so they
/// do not count when profiles are compared, and they are not stored.
struct Witnesses {
  std::set<std::string> texts;

  void add(std::string_view text) {
    constexpr std::size_t most = 4096;
    if (texts.size() < most) texts.emplace(text);
  }

  friend bool operator==(const Witnesses& /*a*/, const Witnesses& /*b*/) { return true; }
};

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
  OddTexts odd;
  Witnesses witnesses;
  /// This is the order of the last file that has the path; `first` has that of the first.
  std::uint64_t last_order = 0;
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
    odd.merge(other.odd);
    if (odd.is_full()) clues.give_up();
    for (const std::string& text : other.witnesses.texts) witnesses.add(text);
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
    if (odd.first.line != 0) odd.first.line += lines;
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

/// Holds what is known of one file as a whole.
struct FileFacts {
  std::string name;
  std::uint64_t rows = 0;
  std::uint64_t last_offset = 0;  ///< Its last row begins there.
  std::uint64_t spoiled = 0;      ///< This counts the malformed records that fill no column.
  Place first_malformed;          ///< Its value is the reason.
  std::uint32_t signs = 0;
  FileClues clues;

  bool has(Sign sign) const { return (signs & bits_of(sign)) != 0; }

  void merge(const FileFacts& other) {
    name = std::max(name, other.name);
    rows += other.rows;
    last_offset = std::max(last_offset, other.last_offset);
    spoiled += other.spoiled;
    if (other.first_malformed < first_malformed) first_malformed = other.first_malformed;
    signs |= other.signs;
    clues.merge(other.clues);
  }

  friend bool operator==(const FileFacts&, const FileFacts&) = default;
};

struct ProfileData {
  Node root;
  std::uint64_t malformed = 0;
  std::uint64_t most_members = UINT32_MAX;
  LayoutClues layout;
  LastRow last_row;
  PassedOver passed_over;
  std::map<std::uint64_t, FileFacts> files;  ///< They are kept by their order. A file that shows nothing is left out.

  /// The evidence is of a part of one file, whose lines were counted from 1.
  void shift_lines(std::uint64_t lines) {
    root.shift_lines(lines);
    for (auto& entry : files) entry.second.first_malformed.line += entry.second.first_malformed.line == 0 ? 0 : lines;
  }

  friend bool operator==(const ProfileData&, const ProfileData&) = default;
};

}}}  // namespace widen
