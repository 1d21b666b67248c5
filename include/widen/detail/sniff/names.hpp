// The last step of sniffing: a column that stops coming or goes on under another name, and an option for a column that
// is not there.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// `Lat` and `Latitude`, `Incidence_Rate` and `Incident_Rate`; but not `day_1` and `day_2`.
inline bool are_alike(const std::string& one, const std::string& other) {
  constexpr std::size_t longest = 64;
  const auto digits_of = [](std::string key) {
    std::erase_if(key, [](char c) { return !is_digit(c); });
    return key;
  };
  const std::size_t shorter = std::min(one.size(), other.size());
  if (shorter < 3 || std::max(one.size(), other.size()) > longest || digits_of(one) != digits_of(other)) return false;
  return one.starts_with(other) || other.starts_with(one) || 4 * edit_distance(one, other) <= shorter;
}

inline void advise_renames(const Node& root, const Schema& known, const Options& options, std::vector<Advice>& out) {
  constexpr std::size_t most_compared = 100;
  struct Span {
    std::string name;
    std::string key;
    const Node* evidence;  ///< It is null for a known column that these files lack.
  };
  std::uint64_t last_file = 0;
  for (const auto& child : root.children) last_file = std::max(last_file, child.second.last_order);
  const auto goes_on = [last_file](const auto& child) { return child.second.last_order == last_file; };
  if (known.fields.empty() && std::all_of(root.children.begin(), root.children.end(), goes_on)) return;
  Matching matching = match_members(known.fields, root, std::nullopt, options);
  const std::vector<Member> added = merge_spellings(std::move(matching.unknown), std::nullopt, options);

  std::vector<Span> stopped;
  const auto note = [&](const std::string& name, const Evidence& evidence) {
    if ((!evidence || evidence->last_order < last_file) && stopped.size() < most_compared)
      stopped.push_back({name, name_key(name), evidence ? &*evidence : nullptr});
  };
  for (std::size_t i = 0; i < known.fields.size(); ++i) note(known.fields[i].name, matching.known[i]);
  for (const Member& member : added) {
    if (member.role != Role::partition) note(column_name(member.name, std::nullopt, options), member.evidence);
  }
  for (const Member& member :
       std::span(added).first(stopped.empty() ? 0 : std::min(added.size(), 20 * most_compared))) {
    if (member.role == Role::partition || renamed(member.name, std::nullopt, options)) continue;
    const auto earlier =
        std::find_if(stopped.begin(), stopped.end(), [&, key = name_key(member.name)](const Span& old) {
          return (old.evidence == nullptr || old.evidence->last_order < member.evidence->first.order) &&
                 are_alike(old.key, key);
        });
    if (earlier == stopped.end()) continue;
    out.push_back({{earlier->name},
                   "it stops coming where " + cited(member.name) + " starts",
                   {{{option_for("rename", member.name), earlier->name}}}});
    out.back().is_about_a_gap = options.sniff && earlier->evidence == nullptr;
  }
}

/// Only a header shows that a column is gone, since JSON and XML may leave any field out. Call it after
/// `advise_renames`.
inline void advise_missing_columns(const Node& root, const Schema& known, const Options& options,
                                   std::vector<Advice>& out) {
  std::optional<std::uint64_t> last_file;
  for (const auto& child : root.children) {
    if (child.second.is_named_by_header) last_file = std::max(last_file.value_or(0), child.second.last_order);
  }
  if (!last_file) return;
  std::set<Path> renamed;
  for (const Advice& one : out) {
    if (!one.choices.empty() && !one.choices[0].empty() && plain_option(one.choices[0][0].name) == "rename")
      renamed.insert(one.path);
  }
  const Matching matching = match_members(known.fields, root, std::nullopt, options);
  for (std::size_t i = 0; i < known.fields.size(); ++i) {
    const Evidence& evidence = matching.known[i];
    const Field& field = known.fields[i];
    if ((evidence && (evidence->last_order >= *last_file || !evidence->is_named_by_header)) ||
        is_corrupt_record_column(field, options) || renamed.contains({field.name}))
      continue;
    out.push_back({{field.name}, "not in the newest file, and so null in its rows"});
    out.back().is_about_a_gap = true;
  }
}

inline void advise_unused_options(const SeenColumns& columns, const Options& options, std::vector<Advice>& out) {
  for (const auto& [key, settings] : options.column_options) {
    const auto is_for_values = [](const Setting& setting) {
      return !is_among(plain_option(setting.name), "rename", "awaitsProof", "hadMinus", "fromWorkbook");
    };
    const auto unused = std::find_if(settings.begin(), settings.end(), is_for_values);
    if (unused != settings.end() && !columns.keys.contains(key))
      out.push_back({{}, unused->name + " names no column of the data"});
  }
}

}}}  // namespace widen
