// What the head of a CSV file settles for all its rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct CsvDialect {
  std::string separator;
  bool space_after_separator = false;

  friend bool operator==(const CsvDialect&, const CsvDialect&) = default;
};

struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  std::string line_end;  ///< This is the end of the first row.
  std::uint64_t header_line = 0;
  std::vector<std::string> headings;  ///< The header's cells, before they were made distinct.
  std::string header_text;
  std::uint64_t rows_to_skip = 0;  ///< These rows of `skipAfterHeader` are still to come.

  bool header_trails = false;  ///< The header ends in a separator. A value below it still gets a column.
  bool rows_trail = false;     ///< Most rows end in a separator.

  // What the first rows tell about the lines that may stand below the table.
  bool has_rows = false;
  bool is_ragged = false;
  bool starts_with_numbers = false;

  friend bool operator==(const CsvLayout&, const CsvLayout&) = default;
};

}}}  // namespace widen
