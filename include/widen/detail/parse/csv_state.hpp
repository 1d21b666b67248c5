// What the head of a CSV file settles for all its rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/detail/base/config.hpp"
#include "widen/detail/parse/clues.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct CsvDialect {
  /// A file of one column gets this separator, which no text has, so that a comma in a cell is only a comma.
  static constexpr const char* no_separator = "\x1F";

  std::string separator;
  bool space_after_separator = false;
  bool spaces_before_quote = false;  ///< A quote opens a cell also behind spaces.
  bool is_aligned = false;           ///< The separator is a space, and a run of them counts as one.

  friend bool operator==(const CsvDialect&, const CsvDialect&) = default;
};

struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  std::string line_end;  ///< This is the end of the first row.
  std::uint64_t header_line = 0;
  std::string header_text;
  std::uint64_t rows_to_skip = 0;   ///< These rows of `skipAfterHeader` are still to come.
  std::uint64_t rows_of_units = 0;  ///< These rows are still to come, and are in doubt.
  bool header_trails = false;       ///< The header ends in a separator. A value below it still gets a column.
  bool rows_trail = false;          ///< Most rows end in a separator.
  bool has_ended = false;           ///< A second table has begun, and `firstTable` passes over the rest.

  // What the first rows tell about the later lines.
  std::vector<Look> looks;
  std::vector<std::size_t> guarded_columns;  ///< These have cells such as `="04109"`.
  bool has_rows = false;
  bool fills_first_column = false;  ///< Several rows were seen, and each begins with a value.

  friend bool operator==(const CsvLayout&, const CsvLayout&) = default;
};

}}}  // namespace widen
