// What `retype` is told beside the rows, and what it counts.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "widen/base/options.hpp"
#include "widen/types/type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What `retype` cannot see in the rows.
struct RetypeContext {
  std::string file{};  ///< The `_file_path` of a row that had no rescued data before.
  /// The format of the input with this `_file_path`. CSV and XML rescue all values as strings, which are read again as
  /// cells; a string of another format stays one unless its column is given a type. Unset, all are CSV.
  std::function<FileFormat(std::string_view)> format_of{};
  /// Is asked before a text goes back to a top-level STRING column.
  std::function<bool(const Field&, std::string_view)> can_store{};
};

struct RetypeCounts {
  std::uint64_t taken_back = 0;    ///< Rescued values that went to their columns.
  std::uint64_t rescued = 0;       ///< Values that had to leave theirs.
  std::uint64_t left = 0;          ///< Rescued values that still fit no column.
  std::uint64_t null_markers = 0;  ///< Texts such as `NA` that became null.

  void merge(const RetypeCounts& more) {
    taken_back += more.taken_back;
    rescued += more.rescued;
    left += more.left;
    null_markers += more.null_markers;
  }
};

}}  // namespace widen
