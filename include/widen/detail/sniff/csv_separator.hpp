// Finds a CSV file's separator. Each usual one reads the first records, and the best score wins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/sniff/csv_titles.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class SeparatorFinder {
 public:
  /// `sample` is the same for every chunking of the input, so the outcome is too.
  SeparatorFinder(const Options& options, const Batch& batch, std::string_view sample, bool last,
                  bool finds_lines_above)
      : options_(options), batch_(batch), sample_(sample), titles_(options, batch, sample, last, finds_lines_above) {}

  /// `given` is the separator from `sep` or a `sep=` line, if any.
  Result<CsvReading> find(const std::string& given) {
    if (!given.empty()) return read_with(given);
    std::vector<CsvReading> readings;
    for (const char* separator : usual_separators) {
      const bool in_use = *separator == options_.quote || options_.line_separator.starts_with(separator);
      if (!in_use && (readings.empty() || sample_.find(*separator) != std::string_view::npos)) {
        readings.push_back(read_with(separator));
      }
    }
    const auto rank = [](const CsvReading& reading) {
      return std::tuple(reading.width() > 1, reading.width() > 1 ? reading.score : 0, reading.width());
    };
    sort_stably(readings, [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
    if (readings.size() > 1 && readings[0].width() > 1 && rank(readings[0]) == rank(readings[1])) {
      return batch_.window.at(readings[0].records[readings[0].header].begin,
                              input_error(errors::ambiguous_separator,
                                          "The file reads equally well with " + cited(readings[0].dialect.separator) +
                                              " and with " + cited(readings[1].dialect.separator) + " as the separator",
                                          "Name it with sep"));
    }
    return std::move(readings.front());
  }

 private:
  CsvReading read_with(const std::string& separator) {
    // Tried first because `"a", "b"` has its quotes at the start of a cell only if the space belongs to the separator.
    if (options_.header.value_or(true) && separator.back() != ' ' && has_space_after(separator)) {
      CsvReading spaced = titles_.read({separator, true});
      if (spaced.width() > 1 && header_is_spaced(spaced)) return spaced;
    }
    return titles_.read({separator, false});
  }

  /// `find` would stop at every separator, which for small files takes longer than reading them.
  bool has_space_after(const std::string& separator) const {
    const char last = separator.back();
    std::uint8_t found = 0;
    for (std::size_t at = 1; at < sample_.size(); ++at)
      found |= static_cast<std::uint8_t>(int{sample_[at - 1] == last} & int{sample_[at] == ' '});
    return found != 0 && sample_.find(separator + " ") != std::string_view::npos;
  }

  bool header_is_spaced(const CsvReading& reading) const {
    const std::vector<Cell>& cells = reading.records[reading.header].cells;
    return std::all_of(cells.begin() + 1, cells.end(),
                       [&](const Cell& cell) { return sample_[cell.begin - 1] == ' '; });
  }

  const Options& options_;
  const Batch& batch_;
  std::string_view sample_;
  TitleFinder titles_;
};

}}}  // namespace widen
