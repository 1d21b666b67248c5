
#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "delta/feed_commits.hpp"

#include "delta/protocol.hpp"
#include "io/option_layers.hpp"
#include "read/read_options.hpp"
#include "widen/detail/rules/computed_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

void FeedCommits::open(const Transaction& change, const std::string& loader) {
  const Properties& properties = change.metadata.properties;
  const auto is_constraint = [](const auto& property) { return property.first.starts_with("delta.constraints."); };
  commit_ = {true, change.log.root, properties, false, {}, {}, {}};
  // What one feed proves says nothing of the texts of another, and a constraint may need a column to stay text.
  const auto is_another_loader = [&](const auto& app) {
    return app.first != loader && !app.first.starts_with("widen.");
  };
  const auto& apps = change.log.snapshot().apps;
  commit_.can_retype =
      !change.metadata.is_on("delta.appendOnly") && std::none_of(properties.begin(), properties.end(), is_constraint) &&
      !any_field(change.metadata.schema.fields,
                 [](const Field& field) { return is_generated(field) || field.metadata.contains(invariant_key); }) &&
      std::none_of(apps.begin(), apps.end(), is_another_loader);
}

Status FeedCommits::take(Transaction& change) {
  commit_.is_open = false;
  if (commit_.key.empty() || commit_.recipe.empty()) return {};
  WIDEN_ASSIGN(const std::optional<Recipe> old, committed_recipe(commit_.properties, commit_.key));
  if (!old || !std::is_permutation(old->begin(), old->end(), commit_.recipe.begin(), commit_.recipe.end()))
    change.metadata.properties[commit_.key] = to_json(commit_.recipe);
  if (commit_.proved_columns.empty()) return {};
  // The spellings stay the feed's own, so none is given here for the columns to keep.
  for_retype_ = Options::automatic();
  for_retype_.adapters = options_.adapters;
  for_retype_.format = options_.format;
  for_retype_.rescued_data_column = options_.rescued_data_column;
  for_retype_.corrupt_record_column = options_.corrupt_record_column;
  for_retype_.time_zone = options_.time_zone;
  WIDEN_TRY(complete_options(for_retype_));
  adapter_options(for_retype_).table.allow_most_rescued = true;
  Retyping& retyping = *retypings_.emplace_back(std::make_unique<Retyping>(commit_.proved_columns, for_retype_));
  retyping.recipe_of_feed = commit_.recipe;
  return retyping.attempt(change);
}

Status FeedCommits::discard(const DeltaLog& log) {
  for (const std::unique_ptr<Retyping>& retyping : retypings_) WIDEN_TRY(retyping->discard(log));
  return {};
}

}}}  // namespace widen
