// Tells why a column stays text although its values seem to have a type.
#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/infer/grouped_numbers.hpp"
#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/detail/values/spellings.hpp"
#include "widen/detail/values/text_study.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string place_text(const Place& place) {
  return (place.file.empty() ? "line " : printable(place.file) + ":") + std::to_string(place.line);
}

inline std::string cited_at(const Place& place) { return cited(place.value) + " at " + place_text(place); }

/// Only the first odd texts are looked for. If there are more, the share of the input that lies before the last of them
/// tells about how many other values stand among them.
inline bool are_few(const Node& column, const ProfileData& data) {
  const auto values = static_cast<double>(column.cells - column.nulls);
  const auto odd = static_cast<double>(column.odd.places.size());
  const auto precedes_odd_text = [&](const Fact& fact) {
    return !fact.shape.is(nested_kinds) && fact.first < column.odd.first;
  };
  const auto is_typed_fact = [](const Fact& fact) { return !fact.shape.is(nested_kinds | bits_of(Kind::text)); };
  if (!column.odd.is_full()) {
    const bool has_typed_value = column.clues.numbers != 0 || !column.clues.dates.empty() ||
                                 std::any_of(column.facts.begin(), column.facts.end(), is_typed_fact);
    return has_typed_value && values > 2 * odd;
  }
  const auto [order, offset] = column.odd.places.back();
  const auto file = data.files.find(order);
  const auto is_evidence = [&, last = column.odd.places.back()](const Fact& fact) {
    const bool is_marker = bit_among(null_markers, fact.first.value) != 0;
    return is_typed_fact(fact) ? std::pair(fact.first.order, fact.first.offset) < last
                               : precedes_odd_text(fact) && !is_marker;
  };
  if (file == data.files.end() || std::none_of(column.facts.begin(), column.facts.end(), is_evidence)) return false;
  const double of_file = std::min(1.0, static_cast<double>(offset) / static_cast<double>(file->second.last_offset + 1));
  const double share = (static_cast<double>(order - column.first.order) + of_file) /
                       static_cast<double>(column.last_order - column.first.order + 1);
  return share * values > 2 * odd;
}

/// Gives the first value that is of another family than the column's first, if no odd text comes before it.
inline const Place* first_of_another_family(const Node& column) {
  std::map<Family, const Place*> firsts;
  for (const Fact& fact : column.facts) {
    const Family family = fact.shape.is(number_kinds) ? Family::number : family_of(own_type(fact.shape));
    const Place*& first = firsts[family];
    if (first == nullptr || fact.first < *first) first = &fact.first;
  }
  firsts.erase(Family::none);
  std::vector<const Place*> places;
  places.reserve(firsts.size());
  for (const auto& entry : firsts) places.push_back(entry.second);
  sort_stably(places, [](const Place* a, const Place* b) { return *a < *b; });
  return places.size() > 1 && *places[1] < column.odd.first ? places[1] : nullptr;
}

/// Names the option that would read the column's first odd text. Sniffing never takes these, since each changes digits.
inline std::optional<Advice> advise_changing_option(const SeenColumn& column, const Options& options) {
  const Node& node = *column.evidence;
  if (node.odd.places.empty() || (node.kinds() & nested_kinds) != 0 || column.type == string) return std::nullopt;
  const std::string_view text = trim(node.odd.first.value);
  if (!text.ends_with('%') && text.find(':') == std::string_view::npos) return std::nullopt;
  const Spellings in_force(options, options_of_column(options, column.name));
  if (std::string cut;
      !in_force.cuts_nanoseconds && cut_to_microseconds(text, cut) != text && read_iso(cut).kind != Kind::text) {
    return Advice{column.path,
                  cited(text) + " is a time with more digits than microseconds hold",
                  {{column.setting("cutNanoseconds", "true")}}};
  }
  const std::optional<std::string_view> number = before_percent_sign(text);
  if (!number || is_from(node, Syntax::json)) return std::nullopt;
  ValueClues clues;
  TextStudy().add({*number}, clues);
  if (clues.numbers == 0 || clues.currencies != 0) return std::nullopt;
  Recipe recipe;
  if (!in_force.has_percentages) recipe.push_back(column.setting("percentages", "true"));
  if (clues.has(NumberClue::comma) && in_force.point != ',') recipe.push_back(column.setting("decimalSeparator", ","));
  if (clues.has(NumberClue::accounting) && !in_force.is_accounting)
    recipe.push_back(column.setting("accountingNumbers", "true"));
  if (recipe.empty()) return std::nullopt;
  return Advice{column.path, cited(text) + " is a percentage, and would be read as its hundredth", {std::move(recipe)}};
}

/// `column` has no type, and no option would give it one. The result is empty for a column of plain text.
inline std::string why_it_stays_text(const SeenColumn& column, const ProfileData& data) {
  constexpr const char* remedy = "; with a type in schemaHints, such values are rescued";
  const Node& node = *column.evidence;
  const ValueClues& clues = node.clues;
  if ((node.kinds() & nested_kinds) != 0) return {};
  if (const Place* const other = first_of_another_family(node))
    return "it stays text, since " + cited_at(*other) + " has another type than the values before it" + remedy;
  if (!node.odd.places.empty()) {
    const std::string& text = node.odd.first.value;
    if (!text.empty() && DateOutliner().outline(text).ends_with('z'))
      return "it stays text, since " + cited_at(node.odd.first) +
             " names its zone by letters, which several zones share";
    return are_few(node, data)
               ? "most of its values have a type, but it stays text because of " + cited_at(node.odd.first) + remedy
               : "";
  }
  if (std::popcount(clues.currencies) > 1)
    return "it stays text, since it has amounts in " +
           join_text(entries_of(currency_symbols, clues.currencies), " and ");
  if (clues.has(NumberClue::comma) && clues.dates.empty() && column.family() == Family::number &&
      (clues.has(NumberClue::point) || has_spelled_fractions(node)))
    return "it stays text, since its fractions have both points and commas, as " + column.example() + " shows" + remedy;
  unsigned orders = any_order;
  for (const auto& entry : clues.dates) orders &= entry.second.all;
  if (orders == 0) return "it stays text, since its dates have both orders of day and month";
  const bool has_numbers = clues.numbers != 0 || (node.kinds() & number_kinds) != 0;
  if (has_numbers && !clues.dates.empty())
    return "it stays text, since it has both numbers and dates, such as " + column.example() + remedy;
  return {};
}

}}}  // namespace widen
