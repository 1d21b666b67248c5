// Advice about where the rows of an input are, and how they are quoted.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/option_table.hpp"
#include "widen/infer/advice.hpp"
#include "widen/infer/profile_data.hpp"
#include "widen/values/text_study.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The readings that change every record, so that no other evidence counts until they are settled.
inline std::optional<Advice> advise_records(const ProfileData& data, const Options& options, bool is_new_feed) {
  const LayoutClues& clues = data.layout;

  if (clues.has(Sign::swallowed_rows) && options.quote == '"' && !options.quote.is_chosen())
    return Advice{{}, "a quote joins or spoils lines that would each be a whole row", {{{"quote", ""}}}, true, true};
  if (clues.has(Sign::backslash_quotes) && !options.escape.is_chosen())
    return Advice{{}, "quotes in quoted cells are written with a backslash", {{{"escape", "\\"}}}, true, true};
  if (clues.has(Sign::split_numbers) && options.separator.empty())
    return Advice{
        {}, "the header has one cell, so the commas below it may be parts of numbers", {{{"sep", ";"}}}, false, true};
  if (clues.row_tags.size() == 1 && options.row_tag.empty())
    return Advice{{}, "one element clearly repeats", {{{"rowTag", *clues.row_tags.begin()}}}, true};
  if (!is_new_feed || options.row_path.is_chosen() || !options.row_path.empty()) return std::nullopt;
  const std::set<std::string>& paths = clues.row_paths.empty() ? clues.possible_row_paths : clues.row_paths;
  if (paths.empty()) return std::nullopt;
  Advice advice{{},
                paths.contains("$")
                    ? "the rows are arrays"
                    : "the document is read as one row, but the rows may be the items of an array in it"};
  for (const std::string& path : paths) advice.choices.push_back({{"rowPath", path}});
  advice.is_proved = clues.row_paths.size() == 1;
  if (advice.is_proved && !paths.contains("$")) advice.message = "the document is an envelope around an array of rows";
  return advice;
}

inline void advise_lines(const ProfileData& data, const Options& options, std::vector<Advice>& out) {
  const LayoutClues& clues = data.layout;
  const auto add = [&](bool is_seen, std::string message, Setting setting, bool is_proved) {
    if (is_seen && !is_chosen(options, setting.name))
      out.push_back({{}, std::move(message), {{std::move(setting)}}, is_proved});
  };
  // Sniffing does these three in each file, unless it is told otherwise.
  add(clues.has(Sign::loose_lines) && data.last_row.is_malformed && !options.sniff && options.skip_footer.count == 0,
      "other lines stand below the table", {"skipFooter", "auto"}, true);
  add(clues.has(Sign::filler_rows) && !options.sniff, "a ruler, an empty row or the header stands among the rows",
      {"skipFillerRows", "true"}, true);
  add(clues.has(Sign::trailing_separator) && !options.sniff, "the header or the rows end in a separator",
      {"trailingSeparator", "true"}, true);

  const auto unit = std::find_if(clues.units.begin(), clues.units.end(), [&](const std::string& text) {
    ValueClues as_value;
    return text != options.null_value && !TextStudy().add({text}, as_value).has_clue &&
           Classifier(options).classify({text}).kind == Kind::text;
  });
  if (unit != clues.units.end())
    add(true, "the first row has " + cited(*unit) + " above numbers, and may hold units", {"skipAfterHeader", "1"},
        false);
  if (!data.last_row.total.empty() && !data.last_row.is_malformed && data.root.cells > 1) {
    out.push_back({{},
                   "the last row, " + cited(data.last_row.total) + ", may hold totals",
                   {{{"skipFooter", std::to_string(options.skip_footer.count + clues.footer_lines + 1)}}}});
  }
  add(clues.has(Sign::ancestor_attributes) && !options.include_ancestors,
      "the elements around the rows have attributes, which are in no column", {"includeAncestors", "true"}, false);
}

}}}  // namespace widen
