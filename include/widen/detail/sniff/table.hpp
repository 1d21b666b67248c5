// The second step of sniffing: where the rows of an input are, and which lines are no part of its table.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/sniff/reading.hpp"
#include "widen/detail/values/text_study.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A title and a few links stand beside the rows of a feed. Much more than that is another table.
inline bool leaves_little_out(const ProfileData& /*before*/, const ProfileData& after) {
  constexpr std::uint64_t most_in_a_heading = 50;
  std::uint64_t left_out = 0;
  std::uint64_t values = 0;
  for (const auto& kind : after.passed_over) left_out += kind.second;
  std::uint64_t files = 1;
  for (const auto& column : after.root.children) {
    values += column.second.cells;
    files = std::max(files, column.second.last_order - column.second.first.order + 1);
  }
  return left_out / files <= most_in_a_heading || 10 * left_out <= values;
}

inline bool has_only_envelopes(const ProfileData& /*before*/, const ProfileData& after) {
  return !after.layout.has(Sign::not_an_envelope);
}

/// Gives the first of the tags that `RowTagFinder` has ranked, unless another has the same rank.
inline std::string best_row_tag(const std::set<std::string>& ranked) {
  const auto rank_of = [](const std::string& tag) { return tag.substr(0, tag.find_first_not_of("0123456789")); };
  if (ranked.empty() || (ranked.size() > 1 && rank_of(*ranked.begin()) == rank_of(*std::next(ranked.begin()))))
    return {};
  return ranked.begin()->substr(rank_of(*ranked.begin()).size());
}

/// Finds the XML element or the JSON array that holds the rows.
inline std::optional<Reading> table_step(const LayoutClues& clues, const Options& options, bool is_new_feed) {
  if (const std::string tag = best_row_tag(clues.row_tags); !tag.empty() && options.row_tag.empty())
    return Reading{{{}, "one element is the outermost that could be a record", {{{"rowTag", tag}}}, true},
                   {"rowTag", ""},
                   leaves_little_out};
  if (!is_new_feed || options.row_path.is_chosen() || !options.row_path.empty()) return std::nullopt;
  const std::set<std::string>& paths = clues.row_paths.empty() ? clues.possible_row_paths : clues.row_paths;
  if (paths.empty()) return std::nullopt;
  Advice advice{{},
                paths.contains("$")
                    ? "the rows are arrays"
                    : "the document is read as one row, but the rows may be the items of an array or an object in it"};
  for (const std::string& path : paths) advice.choices.push_back({{"rowPath", path}});
  advice.is_proved = clues.row_paths.size() == 1;
  if (advice.is_proved && !paths.contains("$")) advice.message = "the document is an envelope around an array of rows";
  return Reading{std::move(advice),
                 {"rowPath", ""},
                 has_only_envelopes,
                 "each document is read as one row, although an array of objects stands in it"};
}

/// Advises on the lines around and among the rows of a CSV table.
inline void advise_lines(const ProfileData& data, const Options& options, std::vector<Advice>& out) {
  const LayoutClues& clues = data.layout;
  const auto add = [&](bool is_seen, std::string message, Setting setting, bool is_proved) {
    if (is_seen && !is_chosen(options, setting.name))
      out.push_back({{}, std::move(message), {{std::move(setting)}}, is_proved});
  };
  // Sniffing does these in each file, unless it is told otherwise.
  add(clues.has(Sign::filler_rows) && !options.sniff, "a ruler, an empty row or the header stands among the rows",
      {"skipFillerRows", "true"}, true);
  add(clues.has(Sign::trailing_separator) && !options.sniff, "the header or the rows end in a separator",
      {"trailingSeparator", "true"}, true);

  if (!clues.units.empty() && !clues.units.contains(options.null_value))
    add(true, "the first row has " + cited(*clues.units.begin()) + " above values, and may hold units",
        {"skipAfterHeader", "1"}, false);
  if (!options.sniff && !data.last_row.total.empty() && !data.last_row.is_malformed && data.root.cells > 1) {
    out.push_back({{},
                   "the last row, " + cited(data.last_row.total) + ", may hold totals",
                   {{{"skipFooter", std::to_string(options.skip_footer.count + clues.footer_lines + 1)}}}});
  }
  add(clues.has(Sign::ancestor_attributes) && !includes_ancestors(options),
      "the elements around the rows have attributes, which are in no column", {"includeAncestors", "true"}, false);
}

}}}  // namespace widen
