// What a format notices beside the records: the lines that it passes over, and the signs of another layout.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "widen/detail/base/bytes.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Counts how many lines or elements of each kind were no part of the table, such as `lines above the table`.
using PassedOver = std::map<std::string, std::uint64_t>;

inline void add_passed_over(PassedOver& counts, const std::string& what, std::uint64_t count) {
  constexpr std::size_t most_kinds = 1000;
  if (count != 0) counts[counts.size() < most_kinds || counts.contains(what) ? what : "others"] += count;
}

/// Holds the text of a line or of a value that was no part of the table.
struct PassedText {
  std::string what;  ///< This is its kind, as in the counts.
  std::string text;
  std::uint64_t line = 0;
  std::string file{};

  friend bool operator==(const PassedText&, const PassedText&) = default;
};

/// Tells what a cell looks like before any spelling is known. Of a column, `empty` says that its cells have no one
/// look.
enum class Look : std::uint8_t { empty, marker, word, number, date, truth };

/// Profiles store these numbers.
enum class Sign : std::uint8_t {
  semicolons,          ///< The separator is a semicolon. Where that is usual, a point often groups thousands.
  lines_above,         ///< `skipRows=auto` would find another header.
  loose_lines,         ///< Only profiles of format 2 have it.
  filler_rows,         ///< `skipFillerRows` would pass over one.
  trailing_separator,  ///< `trailingSeparator` would change the columns.
  backslash_quotes,    ///< A faulty row has `\"`.
  swallowed_rows,      ///< Quotes join lines that would each be a whole row.
  ancestor_attributes,
  not_an_envelope,  ///< Under `rowPath`, a file has a second document, or values that are in no row.
  unread,           ///< A survey has left a file unread.
  split_numbers,    ///< In a file of one column, a comma between digits makes a second cell.
  commas,           ///< The separator is a comma, so a comma between digits may part the items of a list.
  decimal_commas,   ///< One of the first rows has a number such as `2,50`.
  decimal_points,   ///< One has a number such as `2.50`.
  single_quotes,    ///< Cells stand in single quotes.
  names_first,      ///< The first row is proved to be a header.
  values_first,     ///< The first row is proved to be data.
  year_first,       ///< The first row is read as names, although one of them may be a year among values.
  lacks_row_tag,    ///< A document has values, and no element that `rowTag` names.
  known_column,     ///< The file has a column of the known schema.
  odd_quotes,       ///< A quote is never closed, or text follows one that closes.
  workbook,         ///< A file is a workbook, whose numbers have no spelling.
};

/// Profiles merge these in any order.
struct LayoutClues {
  std::uint32_t signs = 0;
  std::uint64_t footer_lines = 0;              ///< The most that `skipFooter=auto` has found in a file.
  std::set<std::string> units{};               ///< Texts in a first row, above numbers.
  std::set<std::string> row_tags{};            ///< The likely `rowTag` of each file, as `ranked_tag` spells it.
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

/// Holds what a format has noticed that is about its own file, and not about the others of a profile.
struct FileClues {
  std::string first_value{};  ///< This is a cell of the first row that looks like a value.
  /// These columns have only numbers such as `1.250` between commas, or `1,250` between semicolons, and nothing in the
  /// first rows shows that the sign groups thousands.
  std::set<std::string> fractions_by_separator{};
  LateValues late_values{};

  void merge(const FileClues& other) {
    constexpr std::size_t most_holders = 65'536;
    first_value = std::max(first_value, other.first_value);
    fractions_by_separator.insert(other.fractions_by_separator.begin(), other.fractions_by_separator.end());
    for (const auto& [offset, values] : other.late_values) {
      std::vector<OuterValue>& own = late_values[offset];
      if (own.empty()) own = values;
    }
    while (late_values.size() > most_holders) late_values.erase(std::prev(late_values.end()));
  }

  friend bool operator==(const FileClues&, const FileClues&) = default;
};

}}}  // namespace widen
