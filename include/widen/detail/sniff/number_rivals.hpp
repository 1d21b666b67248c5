// What else the texts of a column of numbers may be: codes, lists or notes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "widen/detail/infer/grouped_numbers.hpp"
#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/detail/sniff/telling_names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether the column has whole numbers without any separator, in these files or in earlier ones.
inline bool has_bare_wholes(const SeenColumn& column) {
  const Node& node = *column.evidence;
  return (node.kinds() & bits_of(Kind::integer)) != 0 || node.clues.has(NumberClue::bare_whole) ||
         (column.type && is_integer(*column.type));
}

/// `3.10` under `version` is not `3.1`. A program that has made floats of its ids writes `1001.0`, which is a number.
inline bool may_be_codes(const SeenColumn& column) {
  const Node& node = *column.evidence;
  const Shapes fractions = shapes_of(node.facts, bits_of(Kind::fraction));
  const bool has_marks =
      !fractions.empty() || (node.clues.numbers & bits_of(NumberClue::comma, NumberClue::either_comma)) != 0;
  if (!has_marks || column.is_declared || node.clues.currencies != 0 || !names_codes(column.name)) return false;
  const auto is_whole = [](const Shape& shape) { return shape.needed_scale == 0; };
  return fractions.empty() || names_versions(column.name) || !std::all_of(fractions.begin(), fractions.end(), is_whole);
}

/// Tells whether the commas in the column's texts may part the items of lists. Between commas it takes digits as
/// regular as those of amounts to rule that out, and between tabs or bars a comma in more than a few texts.
inline bool may_be_lists(const SeenColumn& column, const LayoutClues& layout) {
  const Node& node = *column.evidence;
  const ValueClues& clues = node.clues;
  const std::uint32_t decimals =
      clues.numbers & bits_of(NumberClue::one_decimal, NumberClue::two_decimals, NumberClue::more_decimals);
  if (decimals == 0 || clues.has(NumberClue::not_a_list) || layout.has(Sign::semicolons) ||
      (column.is_declared && !is_integer(*column.type)))
    return false;
  if (!layout.has(Sign::commas)) return 10 * node.texts < node.cells - node.nulls;
  if (decimals == bits_of(NumberClue::more_decimals)) return !clues.has(NumberClue::descends);
  return has_bare_wholes(column) || !std::has_single_bit(decimals) ||
         !(clues.has(NumberClue::two_decimals) || clues.has(NumberClue::descends));
}

/// A column has one way to write a negative number, so `(0.11)` beside `-0.30` is a note. A bare `(1999)` may always be
/// one. `had_minus` says that the feed's earlier files had a minus sign there.
inline bool may_be_notes(const ValueClues& clues, bool had_minus) {
  const std::uint32_t ways = (clues.numbers | (had_minus ? bits_of(NumberClue::hyphen) : 0)) &
                             bits_of(NumberClue::hyphen, NumberClue::brackets, NumberClue::trailing_minus);
  return clues.has(NumberClue::accounting) && (std::popcount(ways) > 1 || !clues.has(NumberClue::not_a_note));
}

}}}  // namespace widen
