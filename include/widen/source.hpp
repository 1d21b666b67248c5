// Where an input comes from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Names an input in messages and rescued data. Of two inputs, the one with the lower `order` was seen first.
struct Source {
  std::string name;
  std::uint64_t order = 0;
  std::string path{};  ///< This is shown in `_file_path` and `_metadata`. If it is empty, the name is.
  /// These values hold for every row, as those of key=value folders do. A value may be null.
  std::vector<std::pair<std::string, std::optional<std::string>>> partitions{};
  std::uint64_t size = 0;            ///< This is shown in `_metadata`.
  std::int64_t modified_micros = 0;  ///< So is this, which counts from 1970.

  /// Set this if the input is known to be JSON Lines. Even a single line is then a record, and never an envelope of
  /// rows.
  bool has_a_record_per_line = false;

  const std::string& full_path() const { return path.empty() ? name : path; }
};

}}  // namespace widen
