// The definitions of guess.hpp.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "widen/infer.hpp"
#include "widen/sniff.hpp"

#include "widen/detail/sniff/guess.hpp"
#include "widen/detail/sniff/seen_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether any path has texts that an option could type.
inline bool has_clues(const Node& node) {
  return (node.texts != 0 && family_of(node) != Family::none) ||
         std::any_of(node.children.begin(), node.children.end(),
                     [](const auto& entry) { return has_clues(entry.second); });
}

/// Tells whether sniffing is likely to take anything. For most inputs it is not, and this is far quicker to find out.
inline bool may_prove_a_reading(const ProfileData& data) {
  const std::uint32_t telling =
      bits_of(Sign::values_first, Sign::single_quotes, Sign::backslash_quotes, Sign::swallowed_rows);
  return (data.layout.signs & telling) != 0 || has_clues(data.root) ||
         std::any_of(data.files.begin(), data.files.end(),
                     [](const auto& file) { return !file.second.clues.late_values.empty(); });
}

inline bool has_only_texts(const Node& node) { return (node.kinds() & ~bits_of(Kind::text)) == 0; }

inline void find_open_paths(const Node& parent, std::vector<NodeKey>& path, Guess& guess) {
  for (const auto& [key, node] : parent.children) {
    path.push_back(key);
    if (has_only_texts(node) && !node.clues.is_hopeless && node.odd.places.empty()) guess.open_paths.push_back(path);
    find_open_paths(node, path, guess);
    path.pop_back();
  }
}

WIDEN_API bool is_outdated_by(const Guess& guess, const Profile& evidence) {
  return std::any_of(guess.open_paths.begin(), guess.open_paths.end(), [&](const std::vector<NodeKey>& path) {
    const Node* node = &data_of(evidence).root;
    for (auto key = path.begin(); node != nullptr && key != path.end(); ++key) node = node->child(*key);
    return node != nullptr && !has_only_texts(*node);
  });
}

WIDEN_API Result<Guess> guess_from(Profile evidence, const Options& options, const ProfileScope& scope) {
  const Schema none;
  const Schema& known = scope.known != nullptr ? *scope.known : none;
  Guess guess{options, {}, std::move(evidence)};
  std::vector<NodeKey> path;
  find_open_paths(data_of(guess.evidence).root, path, guess);
  Result<Sniffed> found = Error();
  if (options.sniff && may_prove_a_reading(data_of(guess.evidence))) {
    int passes = 0;
    const Survey only_once = [&](const Options&, const ProfileScope&) {
      return ++passes == 1 ? Result<Profile>(guess.evidence) : Error();
    };
    found = sniff(only_once, options, known, scope.depth);
    guess.needs_another_pass = passes > 1;
  }
  if (found) guess.options = std::move(found->options);
  const Profile& seen = found ? found->profile : guess.evidence;
  if (known.fields.empty()) {
    WIDEN_ASSIGN(Inference first, infer(seen, guess.options));
    guess.schema = std::move(first.schema);
  } else {
    WIDEN_ASSIGN(Evolution step, evolve(known, seen, guess.options));
    guess.schema = std::move(step.schema);
  }
  return guess;
}

/// Gives the settings that can change which cells there are, or what becomes of them under one schema.
inline Recipe settings_of_rows(Options options) {
  options.rescued_data_column = rescue_column(options);
  options.schema_evolution_mode = std::nullopt;
  options.prefers_decimal = std::nullopt;
  options.separator_tells_point = true;
  // A pass that has not failed on a malformed record reads all others as any mode does.
  if (options.mode == ParseMode::fail_fast) options.mode = ParseMode::permissive;
  Recipe settings = settings_in(options, core_options(), [](const OptionInfo&) { return true; });
  std::erase_if(settings, [](const Setting& setting) {
    const std::string_view name = plain_option(setting.name);
    return column_of(setting.name) && name != "rename" && name != "encoding";
  });
  return settings;
}

WIDEN_API bool read_rows_alike(const Options& a, const Options& b) {
  return a.late_values == b.late_values && a.column_names == b.column_names && a.preset == b.preset &&
         settings_of_rows(a) == settings_of_rows(b);
}

}}}  // namespace widen
