// The definitions of sniff.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/infer.hpp"
#include "widen/sniff.hpp"

#include "widen/detail/sniff/advice_text.hpp"
#include "widen/detail/sniff/explainer.hpp"
#include "widen/detail/sniff/first_rows.hpp"
#include "widen/detail/sniff/sniffer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API std::string explanation_table(const std::vector<Explanation>& rows, bool with_reasons) {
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

WIDEN_API std::optional<Sniffed> sniff_by_head(const Survey& head, const Survey& all, const Options& options,
                                               ProfileDepth depth) {
  if (!trim(options.schema_hints).empty()) return std::nullopt;
  // Whatever fails here fails again on the long way, which reports it.
  Result<Sniffed> first = sniff(head, options, {}, depth);
  if (!first) return std::nullopt;
  std::vector<Advice>& taken = first->advice;
  std::erase_if(taken, [](const Advice& one) { return !changes_options(one); });
  if (taken.empty() || !std::all_of(taken.begin(), taken.end(), is_a_spelling)) return std::nullopt;
  Result<Sniffed> whole = sniff(all, std::move(first->options), {}, depth);
  if (!whole || !bears_out_spellings(*whole, taken)) return std::nullopt;
  whole->advice.insert(whole->advice.begin(), taken.begin(), taken.end());
  put_misreadings_first(whole->advice);
  return *std::move(whole);
}

WIDEN_API Result<Sniffed> sniff(const Survey& survey, Options options, const Schema& known, ProfileDepth depth) {
  WIDEN_ASSIGN(const Schema hinted, with_hints(known, options));
  return Sniffer(survey, std::move(options), hinted, is_new_feed(known),
                 depth == ProfileDepth::types ? ProfileDepth::advice : depth)
      .run();
}

}  // namespace detail

WIDEN_API std::string Advice::to_string() const {
  return (path.empty() ? "" : detail::printable(detail::path_text(path)) + ": ") + detail::advice_text(*this);
}

WIDEN_API Result<std::vector<Explanation>> explain(const Profile& profile, const Options& options) {
  std::map<Path, Explanation> found;
  const auto note = [&](const Path& path, const detail::Node& node, const Type& type, std::uint64_t chances) {
    Explanation& row = found[detail::folded(path)];
    const std::uint64_t values = node.cells - node.nulls - (type == string ? 0 : node.blanks);
    row.nulls = chances - std::min(chances, values);
    if (!options.infer_column_types) return;
    row.reason = detail::reason_for(node, type, options);
  };
  WIDEN_ASSIGN(const Inference inference, detail::infer_with(profile, options, note));
  WIDEN_ASSIGN(const std::vector<Advice> advice, advise(profile, options));
  for (const Advice& one : advice) {
    std::string& text = found[detail::folded(one.path)].advice;
    text += (text.empty() ? "" : ". ") + detail::advice_text(one);
  }
  if (profile.malformed() != 0) {
    found[{detail::fold_case(options.corrupt_record_column)}].nulls = profile.rows() - profile.malformed();
  }
  std::vector<Explanation> rows;
  Path path;
  detail::collect_explanations(inference.schema.fields, found, path, rows);
  return rows;
}

WIDEN_API Result<std::vector<Advice>> advise(const Profile& profile, const Options& options, const Schema& known) {
  WIDEN_ASSIGN(const Schema hinted, detail::with_hints(known, options));
  WIDEN_ASSIGN(detail::Findings findings,
               detail::run_steps(detail::data_of(profile), options, hinted, detail::is_new_feed(known)));
  detail::put_misreadings_first(findings.advice);
  return std::move(findings.advice);
}

}}  // namespace widen
