// What the head of a CSV file settles for all its rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct CsvDialect {
  std::string separator;
  bool space_after_separator = false;

  friend bool operator==(const CsvDialect&, const CsvDialect&) = default;
};

struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  std::string line_end;  ///< Of the first row.
  std::uint64_t header_line = 0;

  friend bool operator==(const CsvLayout&, const CsvLayout&) = default;
};

}}}  // namespace widen
