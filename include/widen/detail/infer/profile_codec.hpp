// Writes a profile as bytes, and reads it back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/infer/profile_migration.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::string_view profile_magic = "widen profile\n";
inline constexpr std::uint64_t profile_format = 2;

// Each record's layout stands once; a coder either writes or reads the fields that it is shown.

template <class Coder, class PlaceType>
void code_place(Coder& coder, PlaceType& place) {
  coder.number(place.order);
  coder.text(place.file);
  coder.number(place.offset);
  coder.number(place.line);
  coder.text(place.value);
}

template <class Coder, class FactType>
void code_fact(Coder& coder, FactType& fact) {
  coder.number(fact.shape.kind, Kind::array);
  coder.number(fact.shape.syntax, Syntax::xml);
  for (auto* count : {&fact.shape.digits, &fact.shape.scale, &fact.shape.needed_scale}) {
    coder.number(*count, too_many_digits);
  }
  coder.number(fact.shape.range, Range::beyond);
  coder.number(fact.shape.has_exponent, true);
  coder.number(fact.shape.double_holds, true);
  code_place(coder, fact.first);
}

template <class Coder, class NodeType>
void code_clues(Coder& coder, NodeType& node) {
  auto& clues = node.clues;
  coder.number(clues.is_hopeless, true);
  coder.number(clues.markers, low_bits(null_markers.size()));
  coder.number(clues.numbers, UINT32_MAX);
  coder.number(clues.thousands, low_bits(thousands_marks.size()));
  coder.number(clues.currencies, low_bits(currency_symbols.size()));
  coder.number(clues.truths, low_bits(truth_words.size()));
  coder.number(clues.date_kinds, temporal_kinds);
  coder.entries(clues.dates, [&](auto& date) {
    for (auto* orders : {&date.all, &date.some, &date.old}) coder.number(*orders, any_order);
  });
  coder.number(node.last_order);
  coder.text(node.heading);
  coder.number(node.has_twin, true);
  coder.number(node.is_named_by_header, true);
}

template <class Coder, class DataType>
void code_layout(Coder& coder, DataType& data) {
  coder.number(data.layout.signs, UINT32_MAX);
  coder.number(data.layout.footer_lines);
  for (auto* texts :
       {&data.layout.units, &data.layout.row_tags, &data.layout.row_paths, &data.layout.possible_row_paths})
    coder.texts(*texts);
  coder.number(data.last_row.order);
  coder.number(data.last_row.offset);
  coder.text(data.last_row.total);
  coder.number(data.last_row.is_malformed, true);
  coder.entries(data.passed_over, [&](auto& count) { coder.number(count); });
}

template <class Coder, class NodeType>
void code_counts(Coder& coder, NodeType& node) {
  code_place(coder, node.first);
  for (auto* count : {&node.cells, &node.nulls, &node.blanks, &node.texts, &node.objects}) coder.number(*count);
  coder.clues(node);
  coder.number(node.repeated, true);
  coder.number(node.collapsed, true);
}

struct ProfileWriter {
  std::string bytes{profile_magic};

  template <class T, class... Most>
  void number(T field, Most... /*most*/) {
    auto value = static_cast<std::uint64_t>(field);
    for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
    bytes += static_cast<char>(value);
  }

  void text(const std::string& field) {
    number(field.size());
    bytes += field;
  }

  void text(const std::optional<std::string>& field) {
    number(field.has_value());
    if (field) text(*field);
  }

  void texts(const std::set<std::string>& field) {
    number(field.size());
    for (const std::string& one : field) text(one);
  }

  template <class Map, class CodeValue>
  void entries(const Map& field, CodeValue code_value) {
    number(field.size());
    for (const auto& [key, value] : field) {
      text(key);
      code_value(value);
    }
  }

  void clues(const Node& node) { code_clues(*this, node); }

  void tree(const Node& node) {
    code_counts(*this, node);
    number(node.facts.size());
    for (const Fact& fact : node.facts) code_fact(*this, fact);
    number(node.children.size());
    for (const auto& [key, child] : node.children) {
      number(key.first);
      text(key.second);
      tree(child);
    }
  }
};

struct ProfileReader {
  std::string_view rest;
  bool intact = true;
  std::uint64_t format = 0;

  template <class T, class Most = std::uint64_t>
  void number(T& field, Most most = UINT64_MAX) {
    std::uint64_t value = 0;
    bool more = true;
    for (unsigned shift = 0; more && shift < 64 && !rest.empty(); shift += 7, rest.remove_prefix(1)) {
      value |= (static_cast<std::uint64_t>(rest[0]) & 0x7FU) << shift;
      more = !is_ascii(rest[0]);
    }
    intact = intact && !more && value <= static_cast<std::uint64_t>(most);
    field = static_cast<T>(intact ? value : 0);
  }

  std::size_t count() {
    std::size_t value = 0;
    number(value);
    intact = intact && value <= rest.size();
    return intact ? value : 0;
  }

  void text(std::string& field) {
    const std::size_t size = count();
    field = rest.substr(0, size);
    rest.remove_prefix(size);
  }

  void text(std::optional<std::string>& field) {
    bool has_text = false;
    number(has_text, true);
    if (has_text) text(field.emplace());
  }

  void texts(std::set<std::string>& field) {
    for (std::size_t left = count(); left != 0 && intact; --left) {
      std::string one;
      text(one);
      field.insert(std::move(one));
    }
  }

  template <class Map, class CodeValue>
  void entries(Map& field, CodeValue code_value) {
    for (std::size_t left = count(); left != 0 && intact; --left) {
      std::string key;
      text(key);
      code_value(field[key]);
    }
  }

  void clues(Node& node) {
    if (format != 1) return code_clues(*this, node);
    std::uint32_t markers = 0;
    std::uint32_t spellings = 0;
    number(markers, low_bits(markers_of_format_1));
    number(spellings, all_spellings_of_format_1);
    node.clues = clues_of_format_1(markers, spellings);
    node.last_order = node.first.order == UINT64_MAX ? 0 : node.first.order;
  }

  void tree(Node& node, std::size_t depth) {
    intact = intact && depth <= deepest_nesting + 1;
    code_counts(*this, node);
    for (std::size_t left = count(); left != 0 && intact; --left) {
      code_fact(*this, node.facts.emplace_back());
      const Fact* const last = &node.facts.back();
      intact = intact && (node.facts.size() == 1 || last[-1].shape.key() < last->shape.key());
    }
    for (std::size_t left = count(); left != 0 && intact; --left) {
      NodeKey key;
      number(key.first, Role::partition);
      text(key.second);
      intact = intact && valid_utf8_prefix(key.second) == key.second.size() && !node.children.contains(key);
      tree(node.children[key], depth + 1);
    }
  }
};

}}}  // namespace widen
