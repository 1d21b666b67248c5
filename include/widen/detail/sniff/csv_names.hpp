// Headers that are more or less than one name for each column: two rows of names, and those that R writes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/sniff/csv_sample.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool names_each_column(const RowTexts& names) {
  const std::set<std::string_view> distinct(names.begin(), names.end());
  return distinct.size() == names.size() && !distinct.contains("");
}

/// Tells whether the record `upper` names groups of columns, as merged cells do, and the next one their members.
inline bool has_two_rows_of_names(const CsvLooks& looks, std::span<const CsvRecord> records, std::size_t upper) {
  if (upper + 2 >= records.size() || records[upper].cells.size() != records[upper + 1].cells.size()) return false;
  const std::size_t width = looks.used(records[upper + 1]);
  const std::size_t groups = looks.filled(records[upper]);
  if (groups == 0 || groups + 1 >= width || looks.could_be_title(records[upper])) return false;
  RowTexts lower = looks.views(records[upper + 1]);
  lower.resize(width);
  return !names_each_column(lower) && !looks.has_value(records[upper + 1]) && looks.has_value(records[upper + 2]) &&
         looks.filled(records[upper + 1]) > groups;
}

/// A group's name holds up to the next: `Sales,` above `Units,Value` gives `Sales Units` and `Sales Value`.
inline std::vector<std::string> joined_names(const CsvLooks& looks, const CsvRecord& upper, const CsvRecord& lower) {
  std::vector<std::string> names;
  std::string group;
  for (std::size_t i = 0; i < lower.cells.size(); ++i) {
    const std::string own_group = looks.text(upper.cells[i]);
    const std::string member = looks.text(lower.cells[i]);
    if (!own_group.empty()) group = member.empty() ? "" : own_group;
    names.push_back(member.empty()  ? own_group
                    : group.empty() ? member
                                    : std::string(group).append(" ").append(member));
  }
  return names;
}

/// R quotes its names, gives each row a quoted name of its own, and writes none above those.
inline bool has_row_names(const CsvLooks& looks, std::span<const CsvRecord> records) {
  const auto is_quoted = [](const Cell& cell) { return cell.kind == CellKind::csv_quoted; };
  if (records.size() < 2 || !std::all_of(records[0].cells.begin(), records[0].cells.end(), is_quoted) ||
      !looks.has_names(records[0]))
    return false;
  std::set<std::string_view> row_names;
  bool fills_last_cell = false;
  for (const CsvRecord& row : records.subspan(1)) {
    if (looks.is_empty(row)) continue;
    if (row.cells.size() != records[0].cells.size() + 1 || !is_quoted(row.cells[0]) ||
        !row_names.insert(looks.view(row.cells[0])).second)
      return false;
    fills_last_cell = fills_last_cell || !looks.ends_empty(row);
  }
  return fills_last_cell;
}

}}}  // namespace widen
