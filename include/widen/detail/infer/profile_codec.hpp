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
inline constexpr std::uint64_t profile_format = 3;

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
    if (coder.format < 3) return;
    coder.number(date.is_no_clock, true);
    for (auto& years : date.years) {
      coder.number(years.first, UINT16_MAX);
      coder.number(years.last, 9999);
    }
  });
  coder.number(node.last_order);
  // Format 2 had the cell of the header here, which each format now judges by itself.
  if (std::optional<std::string> heading; coder.format < 3) coder.text(heading);
  coder.number(node.has_twin, true);
  coder.number(node.is_named_by_header, true);
  if (coder.format < 3) return;
  coder.list(node.odd.places, [&](auto& place) {
    coder.number(place.first);
    coder.number(place.second);
  });
  if (!node.odd.places.empty()) code_place(coder, node.odd.first);
}

template <class Coder, class FileType>
void code_file(Coder& coder, FileType& file) {
  coder.text(file.name);
  for (auto* count : {&file.rows, &file.last_offset, &file.spoiled}) coder.number(*count);
  code_place(coder, file.first_malformed);
  coder.number(file.signs, UINT32_MAX);
  coder.text(file.clues.first_value);
  coder.texts(file.clues.fractions_by_separator);
  coder.entries(file.clues.late_values, [&](auto& values) {
    coder.list(values, [&](auto& value) {
      coder.text(value.name);
      coder.text(value.text);
    });
  });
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
  if (coder.format >= 3) coder.entries(data.files, [&](auto& file) { code_file(coder, file); });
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
  static constexpr std::uint64_t format = profile_format;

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
      key_of(key);
      code_value(value);
    }
  }

  void key_of(const std::string& key) { text(key); }
  void key_of(std::uint64_t key) { number(key); }

  template <class Item, class CodeItem>
  void list(const std::vector<Item>& field, CodeItem code_item) {
    number(field.size());
    for (const Item& item : field) code_item(item);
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
      typename Map::key_type key{};
      key_of(key);
      code_value(field[key]);
    }
  }

  void key_of(std::string& key) { text(key); }
  void key_of(std::uint64_t& key) { number(key); }

  template <class Item, class CodeItem>
  void list(std::vector<Item>& field, CodeItem code_item) {
    for (std::size_t left = count(); left != 0 && intact; --left) code_item(field.emplace_back());
  }

  void clues(Node& node) {
    if (format != 1) {
      code_clues(*this, node);
      if (format == 2) upgrade_clues_of_format_2(node.clues);
      return;
    }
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
