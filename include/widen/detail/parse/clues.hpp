// What a format notices beside the records: the lines that it passes over, and the signs of another layout.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Counts how many lines or elements of each kind were no part of the table, such as `lines above the table`.
using PassedOver = std::map<std::string, std::uint64_t>;

inline void add_passed_over(PassedOver& counts, const std::string& what, std::uint64_t count) {
  constexpr std::size_t most_kinds = 1000;
  if (count != 0) counts[counts.size() < most_kinds || counts.contains(what) ? what : "others"] += count;
}

enum class Sign : std::uint8_t {
  semicolons,          ///< The separator is a semicolon. Where that is usual, a point often groups thousands.
  lines_above,         ///< `skipRows=auto` would find another header.
  loose_lines,         ///< A malformed line does not look like a row.
  filler_rows,         ///< `skipFillerRows` would pass over one.
  trailing_separator,  ///< `trailingSeparator` would change the columns.
  backslash_quotes,    ///< A faulty row has `\"`.
  swallowed_rows,      ///< Quotes join lines that would each be a whole row.
  ancestor_attributes,
  not_an_envelope,  ///< Under `rowPath`, a file has a second array of objects, or a second document.
  unread,           ///< A survey has left a file unread.
  split_numbers,    ///< In a file of one column, a comma between digits makes a second cell.
};

/// Profiles merge these in any order.
struct LayoutClues {
  std::uint32_t signs = 0;
  std::uint64_t footer_lines = 0;              ///< The most that `skipFooter=auto` has found in a file.
  std::set<std::string> units{};               ///< Texts in a first row, above numbers.
  std::set<std::string> row_tags{};            ///< The one clear `rowTag` of each file.
  std::set<std::string> row_paths{};           ///< The one clear `rowPath`.
  std::set<std::string> possible_row_paths{};  ///< These are the candidates where none is clear.

  bool has(Sign sign) const { return (signs & bits_of(sign)) != 0; }
  void add(Sign sign) { signs |= bits_of(sign); }

  void merge(const LayoutClues& other) {
    signs |= other.signs;
    footer_lines = std::max(footer_lines, other.footer_lines);
    for (const auto texts :
         {&LayoutClues::units, &LayoutClues::row_tags, &LayoutClues::row_paths, &LayoutClues::possible_row_paths}) {
      constexpr std::size_t most_kept = 8;
      (this->*texts).insert((other.*texts).begin(), (other.*texts).end());
      while ((this->*texts).size() > most_kept) (this->*texts).erase(std::prev((this->*texts).end()));
    }
  }

  friend bool operator==(const LayoutClues&, const LayoutClues&) = default;
};

}}}  // namespace widen
