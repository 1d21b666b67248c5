#include "read/settling.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/storage.hpp"
#include "read/column_recipes.hpp"
#include "read/feed_commit.hpp"
#include "read/preset.hpp"
#include "read/retype_advice.hpp"
#include "widen/adapters/schema_store.hpp"
#include "widen/detail/convert/own_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Gives the commit that the rows are for, if it is one of a loader that has a schema location.
FeedCommit* open_commit(const ReadRequest& request) {
  FeedCommit* const commit = request.limits.feed.get();
  return commit != nullptr && commit->is_open && !file_options(request.options).schema_location.empty() ? commit
                                                                                                        : nullptr;
}

Result<StepRequest> step_request(const FileSet& set, const Schema& table) {
  const ReadRequest& request = set.request;
  const OutputLimits& limits = request.limits;
  const std::string& location = file_options(request.options).schema_location;
  StepTarget target{data_fields(table, request.options),
                    {},
                    limits.is_only_output ? limits.check_column : nullptr,
                    limits.is_only_output,
                    limits.keeps_first_types};
  WIDEN_ASSIGN(target.recipe, recipe_in(target.columns));
  // A profile from another machine lacks the texts that a waiting column keeps.
  target.keeps_texts = limits.keeps_texts || limits.is_only_output || set.is_parsed_elsewhere;
  if (FeedCommit* const commit = open_commit(request)) {
    commit->key = feed_recipe_key(commit->table, location);
    target.keeps_recipe = true;
    target.keeps_texts = !commit->can_retype || !limits.is_only_output;
    WIDEN_ASSIGN(target.committed_recipe, committed_recipe(commit->properties, commit->key));
  }
  return StepRequest{request.options, request.schema, std::move(target),
                     request.on_advice != nullptr && !request.wants_only_warnings,
                     !request.schema && !location.empty()};
}

Status check_columns(const Schema& schema, const OutputLimits& limits) {
  for (const Field& column : schema.fields) WIDEN_TRY(limits.check_column ? limits.check_column(column) : Status());
  return {};
}

/// Refuses a schema that the output cannot hold. A merged profile does not say which file gave a column its shape, so
/// each is then asked by itself.
Status check_fits_output(FileSet& set, const SchemaDecision& decision, const FileSurvey& survey) {
  Status fit = check_columns(decision.evolution.schema, set.request.limits);
  if (fit) return fit;
  for (InputFile& file : set.inputs.files) {
    const Result<SchemaDecision> own =
        decide_schema({decision.options}, std::nullopt, {evidence_in(set, {&file, 1}, survey)});
    Status own_fit =
        own ? in_file(file.source.name, check_columns(own->evolution.schema, set.request.limits)) : Status();
    if (!own_fit && own_fit.error().error_class == fit.error().error_class) return own_fit;
  }
  return fit;
}

/// A feed would be told the same in every batch, so its location remembers what it was told.
void tell_of(const SchemaDecision& decision, const ReadRequest& request, const SchemaStore* feed) {
  for (const std::string& warning : decision.evolution.warnings) {
    const bool is_new = feed == nullptr || !decision.options.sniff || feed->is_news({{}, warning});
    if (is_new && request.on_notice) request.on_notice(warning);
  }
  for (const Advice& advice : decision.advice) {
    if (request.on_advice && (advice.is_taken || feed == nullptr || feed->is_news(advice))) request.on_advice(advice);
  }
  if (request.on_malformed && !decision.malformed.empty()) request.on_malformed(decision.malformed);
  if (request.on_change)
    std::for_each(decision.evolution.changes.begin(), decision.evolution.changes.end(), request.on_change);
}

Result<Schema> settle_in_memory(Feed& feed, FileSet& set, const FileSurvey& survey) {
  std::vector<InputFile> by_age;
  WIDEN_ASSIGN(const BatchEvidence evidence, evidence_of_batch(set, survey, &by_age));
  WIDEN_ASSIGN(SchemaDecision decision, advance(feed, set.request.options, evidence));
  tell_of(decision, set.request, nullptr);
  set.request.options = std::move(decision.options);
  return std::move(decision.evolution.schema);
}

}  // namespace

Status take_defaults(ReadRequest& request) {
  if (!request.schema) {
    WIDEN_TRY(follow_feed(request.options, request.libraries, false));
    return {};
  }
  const bool had_hints = !request.options.schema_hints.empty();
  WIDEN_TRY(declare_given(*request.schema, request.options));
  if (had_hints && request.on_notice) request.on_notice("schemaHints is ignored, since a schema is given");
  return {};
}

Result<Schema> settle_schema(FileSet& set, const Schema& table, const FileSurvey& survey) {
  ReadRequest& request = set.request;
  if (request.limits.feed_in_memory != nullptr) return settle_in_memory(*request.limits.feed_in_memory, set, survey);
  WIDEN_ASSIGN(const StepRequest asked, step_request(set, table));
  FeedCommit* const commit = open_commit(request);
  const auto check_declared = [&](const Schema& schema) {
    return request.limits.table.empty()
               ? Status()
               : check_declared_types(schema, {asked.target.columns}, request.limits.table, asked.options);
  };
  if (asked.given) WIDEN_TRY(check_declared(*asked.given));
  const SchemaStore store(file_options(asked.options).schema_location, asked.options, request.libraries);
  // Another process may save a version first. Then this batch is judged again, against that one.
  while (true) {
    WIDEN_ASSIGN(const std::optional<SchemaVersion> last,
                 asked.is_stored ? store.latest() : std::optional<SchemaVersion>());
    std::vector<InputFile> by_age;
    WIDEN_ASSIGN(BatchEvidence evidence, evidence_of_batch(set, survey, asked.given ? nullptr : &by_age));
    for (const InputFile& file : set.inputs.files)
      evidence.files_hash += table.fields.empty() ? 0 : file_hash(file.stored());
    WIDEN_ASSIGN(
        SchemaDecision decision,
        decide_schema(asked, last ? std::optional(FeedState{last->schema, last->recipe, last->batch}) : std::nullopt,
                      evidence));
    if (!asked.given) {
      WIDEN_TRY(check_fits_output(set, decision, survey));
      WIDEN_TRY(check_declared(decision.evolution.schema));
    }
    // The preset comes first, since a schema without one is taken for that of an old feed.
    if ((asked.is_stored || commit != nullptr) && !decision.evolution.schema.fields.empty())
      WIDEN_TRY(note_preset(asked.options, request.libraries, commit != nullptr));
    if (const std::optional<FeedState>& next = decision.next) {
      WIDEN_ASSIGN(const bool is_saved, store.save({last ? last->number + 1 : 0, next->schema, decision.history,
                                                    next->recipe, next->batch}));
      if (!is_saved) continue;
    }
    if (commit != nullptr) {
      commit->recipe = std::move(decision.recipe);
      commit->proved_columns = std::move(decision.proved_columns);
    }
    tell_of(decision, request, asked.is_stored ? &store : nullptr);
    WIDEN_TRY(decision.stop);
    request.options = std::move(decision.options);
    return std::move(decision.evolution.schema);
  }
}

Result<Schema> resume_schema(FileSet& set, const Schema& settled) {
  ReadRequest& request = set.request;
  if (!request.schema) {
    WIDEN_ASSIGN(Evolution hinted, evolve(settled, Profile(), request.options));
    return std::move(hinted.schema);
  }
  WIDEN_ASSIGN(BatchEvidence evidence, evidence_of_batch(set, {}, nullptr));
  if (!evidence.whole.own_types) evidence.whole = {[](const Options&, const ProfileScope&) { return Profile(); }};
  WIDEN_ASSIGN(SchemaDecision decision, decide_schema({request.options, request.schema}, std::nullopt, evidence));
  request.options = std::move(decision.options);
  return std::move(decision.evolution.schema);
}

}}}  // namespace widen
