// The values that stand around the rows of a document, and that `includeAncestors` makes columns of every row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/parse/batch_internals.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds the values of one object or element around the rows. It is part of a format's state.
struct OuterValues {
  /// Every row repeats them, so they must be few and short.
  static constexpr std::size_t most_values = 100;
  static constexpr std::size_t most_bytes = 4096;

  std::uint64_t offset = 0;  ///< The object or element begins there.
  std::vector<OuterValue> columns{};
  std::vector<OuterValue> late{};  ///< These have come behind the first row.
  std::size_t count = 0;
  std::size_t bytes = 0;
  bool has_rows = false;

  /// Gives false, and takes none, if there is no room for all.
  bool take(const std::vector<OuterValue>& values) {
    std::size_t more = 0;
    for (const OuterValue& value : values) more += value.name.size() + value.text.size();
    if (count + values.size() > most_values || bytes + more > most_bytes) return false;
    count += values.size();
    bytes += more;
    std::vector<OuterValue>& own = has_rows ? late : columns;
    own.insert(own.end(), values.begin(), values.end());
    return true;
  }

  /// Call it before the first row. It adds the late values that an earlier pass has found.
  void begin_rows(const Options& options) {
    const std::vector<OuterValue>* const known = std::exchange(has_rows, true) ? nullptr : known_late(options);
    if (known != nullptr) columns.insert(columns.end(), known->begin(), known->end());
  }

  /// Call it at the end of the object or element. Values that have reached no row are passed over.
  Status finish(Batch& batch, const Options& options, std::size_t at) const {
    if (!late.empty()) BatchInternals::file_clues(batch).late_values[offset] = late;
    const std::vector<OuterValue>* const known = has_rows ? known_late(options) : nullptr;
    if (has_rows && (options.tuning.clues == Clues::surveyed || (known != nullptr && *known == late))) return {};
    if (known != nullptr) {
      return batch.window.at(
          at, input_error(errors::file_changed, "The values behind the rows are not those that sniffing found",
                          "Sniff this input, and read it with the options that come back"));
    }
    for (const OuterValue& value : has_rows ? late : columns)
      BatchInternals::pass_over(batch, "values around the rows", value.name + "=" + value.text, at);
    return {};
  }

  friend bool operator==(const OuterValues&, const OuterValues&) = default;

 private:
  const std::vector<OuterValue>* known_late(const Options& options) const {
    if (!options.late_values) return nullptr;
    const auto& files = *options.late_values;
    const auto file = options.file_order  ? files.find(*options.file_order)
                      : files.size() == 1 ? files.begin()
                                          : files.end();
    if (file == files.end()) return nullptr;
    const auto found = file->second.find(offset);
    return found == file->second.end() ? nullptr : &found->second;
  }
};

}}}  // namespace widen
