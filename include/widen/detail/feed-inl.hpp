// The definitions of feed.hpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/convert.hpp"
#include "widen/feed.hpp"

#include "widen/detail/base/option_fields.hpp"
#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/base/option_setting.hpp"
#include "widen/detail/convert/whole_input.hpp"
#include "widen/detail/infer/evolution_modes.hpp"
#include "widen/detail/rules/saved_feed.hpp"
#include "widen/detail/rules/schema_step.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API Result<SchemaDecision> advance(Feed& feed, const Options& options, const BatchEvidence& evidence) {
  StepRequest request{options};
  request.wants_advice = request.is_stored = true;
  // The caller gets the changes with the rows, and so needs no stop.
  request.options.restart_on_evolve = true;
  // Rows that were given out cannot be read again, so a column that may have had texts must keep its type.
  request.target.keeps_texts = true;
  request.target.keeps_first_types = !needs_profile_pass(options);

  std::optional<FeedState> stored;
  if (!feed.columns_.fields.empty()) {
    stored.emplace().schema = feed.columns_;
    stored->recipe = feed.recipe_;
  }
  WIDEN_ASSIGN(SchemaDecision decision, decide_schema(request, stored, evidence));
  if (!stored) decision.evolution.changes = diff({}, decision.evolution.schema);
  if (decision.next) {
    feed.columns_ = std::move(decision.next->schema);
    feed.recipe_ = std::move(decision.next->recipe);
  }
  return decision;
}

/// A preset's own values are left out, so that they do not become choices. So is allowForeignFiles, which is given to
/// get past one input, and must not switch the guard off for good.
inline Recipe remembered_options(const Options& options) {
  Recipe settings =
      settings_in(options, core_options(), [](const OptionInfo& row) { return row.name != "allowForeignFiles"; });
  std::erase_if(settings,
                [&](const Setting& setting) { return !column_of(setting.name) && !is_chosen(options, setting.name); });
  settings.insert(settings.begin(), {"preset", preset_name(options.preset)});
  return settings;
}

/// Sets what a feed has remembered, but for the options that are chosen already.
inline Status recall_options(Options& options, Recipe stored) {
  if (options.preset_of_old_feeds) WIDEN_TRY(set_option(options, stored[0].name, stored[0].value, core_options()));
  std::erase_if(stored, [&](const Setting& setting) {
    if (setting.name.starts_with("encoding[")) return !options.file_encodings.empty();
    const OptionInfo* const row = find_option(setting.name, core_options());
    return row != nullptr && (row->field.look == nullptr || row->field.look(options).is_chosen);
  });
  return apply_recipe(options, stored);
}

}  // namespace detail

WIDEN_API Feed::Feed(Options options) : options_(std::move(options)) {}

WIDEN_API Result<Feed> Feed::restore(std::string_view saved, Options options) {
  WIDEN_ASSIGN(detail::SavedFeed state, detail::parse_feed(saved));
  Status usable = detail::recall_options(options, std::move(state.options));
  if (Options tried; usable) usable = apply_recipe(tried, state.recipe);
  if (!usable) return detail::damaged_feed("has a wrong option (" + usable.error().message + ")");
  options.extra.merge(state.extra);
  Feed feed(std::move(options));
  feed.columns_ = std::move(state.schema);
  feed.recipe_ = std::move(state.recipe);
  return feed;
}

WIDEN_API std::string Feed::state() const {
  return detail::print_feed({detail::remembered_options(options_), recipe_, columns_, options_.extra});
}

WIDEN_API Schema Feed::schema() const {
  return columns_.fields.empty() ? Schema() : detail::row_schema(columns_, options_);
}

WIDEN_API Result<Feed::Step> Feed::read_with(detail::Parser parser, std::string_view bytes, const Source& source) {
  const auto scan = [&](const Options& options, detail::CallbackSink sink) {
    return parser({&bytes, 1}, options, std::move(sink));
  };
  detail::WholeInput input(scan, source, {true, bytes.size()});
  const auto survey = [&](const Options& options, const ProfileScope& scope) { return input.survey(options, scope); };
  Feed next = *this;
  WIDEN_ASSIGN(detail::SchemaDecision decision, detail::advance(next, options_, {{survey}}));
  WIDEN_ASSIGN(RecordBatch rows, input.take_rows(decision.evolution.schema, std::move(decision.options)));
  Step step{std::move(rows), std::move(decision.evolution.changes), std::move(decision.advice),
            std::move(decision.evolution.warnings)};
  *this = std::move(next);
  return step;
}

}}  // namespace widen
