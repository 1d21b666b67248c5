// What `retype` is told beside the rows, and what it counts.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/base/text_origin.hpp"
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
  /// Is asked about such a top-level column. Unset, all are `printed`.
  std::function<detail::TextOrigin(const Field&)> origin_of{};
};

/// What became of the values of a field that was read again. Blank texts do not count.
struct RetypedField {
  static constexpr std::size_t most_samples = 1000;

  std::uint64_t values = 0;
  std::uint64_t rescued = 0;
  std::vector<std::string> samples{};  ///< The first of those that were rescued, as JSON.
};

struct RetypeCounts {
  std::uint64_t taken_back = 0;    ///< Rescued values that went to their columns.
  std::uint64_t rescued = 0;       ///< Values that had to leave theirs.
  std::uint64_t left = 0;          ///< Rescued values that still fit no column.
  std::uint64_t null_markers = 0;  ///< Texts such as `NA` that became null.
  std::map<Path, RetypedField> fields{};
  /// The columns that took back a text of the input which looks like one that widen has printed there.
  std::set<std::string> of_mixed_origin{};

  void merge(const RetypeCounts& more) {
    taken_back += more.taken_back;
    rescued += more.rescued;
    left += more.left;
    null_markers += more.null_markers;
    of_mixed_origin.insert(more.of_mixed_origin.begin(), more.of_mixed_origin.end());
    for (const auto& [path, field] : more.fields) {
      RetypedField& sum = fields[path];
      sum.values += field.values;
      sum.rescued += field.rescued;
      if (sum.samples.size() < RetypedField::most_samples)
        sum.samples.insert(sum.samples.end(), field.samples.begin(), field.samples.end());
    }
  }
};

}}  // namespace widen
