// The table that `widen infer` prints.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "widen/detail/types/printers.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The table that `widen infer` prints: a line for each field, with its nulls, its advice and, if asked, its reason.
inline std::string explanation_table(const std::vector<Explanation>& rows, bool with_reasons) {
  std::vector<std::array<std::string, 4>> lines{{"column", "type", "nulls", ""}};
  std::size_t folded_below = SIZE_MAX;
  for (const Explanation& row : rows) {
    // The parts of ARRAY<INT> are in its label already.
    const bool says_something = !row.advice.empty() || (with_reasons && !row.reason.empty());
    if (row.path.size() > folded_below && !says_something) continue;
    if (row.path.size() <= folded_below) folded_below = has_struct(row.type) ? SIZE_MAX : row.path.size();
    std::string note = with_reasons ? row.reason : "";
    if (!row.advice.empty()) note += (note.empty() ? "" : "; ") + row.advice;
    lines.push_back({std::string(2 * (row.path.size() - 1), ' ') + printable(row.path.back()), tree_label(row.type),
                     std::to_string(row.nulls), note});
  }
  constexpr std::size_t widest = 48;  // One long name should not push every other line apart.
  std::array<std::size_t, 3> widths{};
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], std::min(count_characters(line[i]), widest));
  }
  std::string table;
  for (const auto& line : lines) {
    const auto gap = [&](std::size_t i) {
      return std::string(widths[i] - std::min(widths[i], count_characters(line[i])), ' ');
    };
    table += line[0] + gap(0) + "  " + line[1] + gap(1) + "  " + gap(2) + line[2] +
             (line[3].empty() ? "" : "  " + line[3]) + "\n";
  }
  return table;
}

}}}  // namespace widen
