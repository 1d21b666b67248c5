// The definitions of schema_step.hpp.
#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/rules/schema_step.hpp"
#include "widen/reconcile.hpp"

#include "widen/detail/base/hash.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/convert/own_columns.hpp"
#include "widen/detail/convert/printed_type.hpp"
#include "widen/detail/infer/evolution_modes.hpp"
#include "widen/detail/rules/awaiting.hpp"
#include "widen/detail/rules/feed_recipe.hpp"
#include "widen/detail/rules/table_columns.hpp"
#include "widen/detail/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Finds the schema of one batch. It works on its own copy of the options, which sniffing adds to.
class SchemaSearch {
 public:
  SchemaSearch(const StepRequest& request, const BatchEvidence& evidence, SchemaDecision& decision, Awaiting& awaiting)
      : request_(request),
        evidence_(evidence),
        options_(decision.options),
        advice_(decision.advice),
        malformed_(decision.malformed),
        awaiting_(awaiting) {}

  /// The files are still looked at, for their layout and for what the mode refuses.
  Result<Evolution> under_given() {
    Schema schema{data_fields(*request_.given, options_)};
    for (const Field& field : schema.fields) {
      const auto is_its_folder = [&](const std::string& name) { return fold_case(name) == fold_case(field.name); };
      if (!is_corrupt_record_column(field, options_) &&
          std::none_of(evidence_.partitions.begin(), evidence_.partitions.end(), is_its_folder))
        options_.column_names.push_back(field.name);
    }
    WIDEN_TRY(evolve_over(schema, evidence_.whole));
    return Evolution{std::move(schema), {}, {}};
  }

  /// The table is the authority on its schema. The stored one may be ahead of it only for the batch that it was saved
  /// for.
  Result<Evolution> from_stored(Schema stored, bool is_for_this_batch) {
    const Schema table{request_.target.columns};
    stored = table.fields.empty() || is_for_this_batch ? aligned(std::move(stored), table, Alignment::join)
                                                       : followed(std::move(stored), table);
    awaiting_.reopen(stored);
    WIDEN_ASSIGN(Evolution next, evolve_over(stored, evidence_.whole));
    // A column with a default joins the schema only once a file has it, and is then read in the table's type.
    const std::size_t known = stored.fields.size();
    for (const Field& column : table.fields) {
      if (has_default(column) && find_field(next.schema.fields, column.name) != nullptr &&
          find_field(stored.fields, column.name) == nullptr)
        stored.fields.push_back(adopted(column));
    }
    if (stored.fields.size() != known) {
      WIDEN_ASSIGN(next, evolve_over(stored, evidence_.whole));
    }
    awaiting_.close(next.schema);
    return next;
  }

  Result<Evolution> first() {
    Result<Evolution> step = infer_from(evidence_.sample ? *evidence_.sample : evidence_.whole);
    if (step && evidence_.rest) {
      std::vector<std::string> warnings = std::move(step->warnings);
      step = evolve_over(step->schema, *evidence_.rest);
      if (step) step->warnings = std::move(warnings);
    }
    if (!step || request_.target.columns.empty()) return step;
    return with_types_of_table(*std::move(step));
  }

 private:
  /// `hinted` is the known schema with the hints laid over it. Both are empty in a first inference.
  Result<Profile> profile(const InputEvidence& input, const Schema& known, const Schema& hinted) {
    const ProfileDepth depth = options_.sniff || request_.wants_advice ? ProfileDepth::advice : ProfileDepth::types;
    WIDEN_ASSIGN(Sniffed found, sniff_input(input, options_, known, depth));
    if (awaits_proof(request_, options_)) WIDEN_TRY(awaiting_.observe(found, hinted));
    options_ = std::move(found.options);
    if (found.profile.malformed() != 0) malformed_ = account_of_malformed(data_of(found.profile));
    for (Advice& one : found.advice) {
      const Field* const gap = one.is_about_a_gap ? find_field(request_.target.columns, one.path[0]) : nullptr;
      if (gap != nullptr && (is_generated(*gap) || is_identity(*gap))) continue;
      const bool is_wanted = request_.wants_advice || one.is_warning();
      if (is_wanted && std::find(advice_.begin(), advice_.end(), one) == advice_.end())
        advice_.push_back(std::move(one));
    }
    return std::move(found.profile);
  }

  Result<Evolution> infer_from(const InputEvidence& input) {
    if (input.own_types) return input.own_types({}, options_);
    WIDEN_ASSIGN(const Profile seen, profile(input, {}, {}));
    WIDEN_ASSIGN(Inference inferred, infer(seen, options_));
    return Evolution{std::move(inferred.schema), {}, std::move(inferred.warnings)};
  }

  Result<Evolution> evolve_over(const Schema& schema, const InputEvidence& input) {
    if (input.own_types) return input.own_types(schema, options_);
    Result<Evolution> hinted = evolve(schema, Profile(), options_);
    // Under FAILFAST the pass also makes sure that no row goes out before the failure.
    if (!hinted || !(needs_profile_pass(options_) || options_.mode == ParseMode::fail_fast || options_.sniff))
      return hinted;
    WIDEN_ASSIGN(const Profile seen, profile(input, schema, hinted->schema));
    return evolve(schema, seen, options_);
  }

  /// A first schema has the table's types, and wider ones only where a value needs them.
  Result<Evolution> with_types_of_table(Evolution inferred) {
    const auto is_in_table = [&](const Field& field) {
      return find_field(request_.target.columns, field.name) != nullptr;
    };
    if (options_.sniff && !options_.allow_foreign_files && !inferred.schema.fields.empty() &&
        std::none_of(inferred.schema.fields.begin(), inferred.schema.fields.end(), is_in_table))
      return input_error(errors::foreign_file, "The file has none of the table's columns", remedy_for_foreign_files);
    Schema taken = aligned(inferred.schema, {request_.target.columns}, Alignment::take);
    const std::set<std::string> texts = columns_turned_text(inferred.schema, taken);
    const Recipe given = recipe_of(request_.options);
    erase_column_options(options_, [&](const Setting& setting) {
      return is_marker_of(setting, texts) && std::count(given.begin(), given.end(), setting) == 0;
    });
    if (!diff(inferred.schema, taken).empty() || !options_.schema_hints.empty()) {
      const auto mode =
          std::exchange(options_.schema_evolution_mode, EvolutionMode::add_new_columns_with_type_widening);
      const auto prefers_decimal = std::exchange(options_.prefers_decimal, std::nullopt);
      WIDEN_ASSIGN(Evolution widened, evolve_over(taken, evidence_.whole));
      options_.schema_evolution_mode = mode;
      options_.prefers_decimal = prefers_decimal;
      taken = std::move(widened.schema);
    }
    inferred.schema = std::move(taken);
    return inferred;
  }

  const StepRequest& request_;
  const BatchEvidence& evidence_;
  Options& options_;
  std::vector<Advice>& advice_;
  std::string& malformed_;
  Awaiting& awaiting_;
};

inline Schema fit_for(const StepTarget& target, Schema schema) {
  for (Field& column : schema.fields) {
    if (target.keeps_first_types) column.metadata.erase(undecided_key);
  }
  return schema;
}

/// An old location may have a column that its table cannot hold. Every batch would fail on it, so it is left out.
inline Schema usable_part(const StepTarget& target, Schema stored) {
  if (target.check_stored_column)
    std::erase_if(stored.fields, [&](const Field& column) { return !target.check_stored_column(column); });
  return fit_for(target, std::move(stored));
}

/// Two stamps are equal while a batch is run again with the same files, and nobody has changed the table's schema.
inline std::string batch_stamp(const StepTarget& target, const BatchEvidence& evidence) {
  return target.columns.empty() ? ""
                                : std::to_string(stable_hash(to_ddl(Schema{target.columns})) + evidence.files_hash);
}

/// Data has caused these changes. The others come from hints.
inline std::vector<Change> caused_by_data(std::vector<Change> changes) {
  std::erase_if(changes, [](const Change& change) { return change.file.empty(); });
  return changes;
}

/// Data may need again what the stored schema has and the table has lost. The next run must then know whose it is, so
/// another stamp alone can be a reason to save.
inline bool must_save(const FeedState& old, const FeedState& next, const Evolution& evolution) {
  return old.schema != next.schema ||
         !std::is_permutation(old.recipe.begin(), old.recipe.end(), next.recipe.begin(), next.recipe.end()) ||
         (old.batch != next.batch && !caused_by_data(evolution.changes).empty());
}

inline std::vector<std::string> history_lines(const std::optional<FeedState>& old, const FeedState& next,
                                              const Evolution& evolution) {
  std::vector<std::string> lines;
  for (const Setting& setting : next.recipe) {
    if (old && !is_memory(setting) && std::find(old->recipe.begin(), old->recipe.end(), setting) == old->recipe.end())
      lines.push_back(printable(setting.to_string()));
  }
  for (const Change& change : old&& evolution.changes.empty() ? diff(old->schema, evolution.schema) : evolution.changes)
    lines.push_back(change.to_string());
  return lines;
}

WIDEN_API Status declare_given(Schema& given, Options& options) {
  if (!options.schema_evolution_mode) options.schema_evolution_mode = EvolutionMode::none;
  // A preset promises to lose nothing, and can no longer keep that by widening.
  if (widens_types(options)) options.schema_evolution_mode.suggest(EvolutionMode::rescue);
  if (adds_columns(options)) {
    return usage_error(errors::cf_add_new_not_supported, "A given schema cannot take new columns",
                       "Give the types as schemaHints, or set schemaEvolutionMode to rescue, failOnNewColumns or none");
  }
  if (given.fields.empty()) return usage_error(errors::empty_schema, "The given schema has no column", "Name one");
  const bool lists_rescue_column = find_field(given.fields, default_rescue_column) != nullptr;
  // Databricks has no rescue column under failOnNewColumns, and so loses the values that do not fit.
  const bool rescues = avoids_misreadings(options) ? evolution_mode(options) != EvolutionMode::none
                                                   : evolution_mode(options) == EvolutionMode::rescue;
  if (!options.rescued_data_column && (lists_rescue_column || rescues))
    options.rescued_data_column.set(default_rescue_column, Origin::preset);
  options.rescues_by_default = false;
  options.schema_hints.clear();

  for (Field& field : given.fields) declare(field);
  return {};
}

WIDEN_API void forget_what_retype_left(Schema& schema) {
  for (Field& column : schema.fields) {
    column.metadata.erase(column_recipe_key);
    column.metadata.erase(printed_from_key);
  }
}

WIDEN_API Result<SchemaDecision> decide_schema(const StepRequest& request, const std::optional<FeedState>& stored,
                                               const BatchEvidence& evidence) {
  SchemaDecision decision{request.options};
  const StepTarget& target = request.target;
  WIDEN_ASSIGN(const Recipe old_recipe, follow_recipes(decision.options, request, stored));
  Awaiting awaiting(decision.options);
  SchemaSearch search(request, evidence, decision, awaiting);
  if (request.given) {
    WIDEN_ASSIGN(decision.evolution, search.under_given());
    decision.recipe = next_recipe(decision.options, old_recipe, target.recipe);
    return decision;
  }
  const std::string stamp = batch_stamp(target, evidence);
  Schema known = stored ? usable_part(target, stored->schema) : Schema();
  Evolution& evolution = decision.evolution;
  WIDEN_ASSIGN(evolution,
               known.fields.empty() ? search.first() : search.from_stored(std::move(known), stored->batch == stamp));
  evolution.schema = fit_for(target, std::move(evolution.schema));
  if (!request.is_stored || evolution.schema.fields.empty()) return decision;

  decision.recipe = next_recipe(decision.options, old_recipe, target.recipe);
  awaiting.store_in(decision.recipe);
  decision.proved_columns = awaiting.proved_columns(evolution.schema);
  FeedState next{evolution.schema, !target.keeps_recipe ? decision.recipe : stored ? stored->recipe : Recipe(), stamp};
  forget_what_retype_left(next.schema);
  if (!stored || must_save(*stored, next, evolution)) {
    decision.history = history_lines(stored, next, evolution);
    decision.next = std::move(next);
  }
  const std::vector<Change> caused = caused_by_data(evolution.changes);
  if (!caused.empty() && !decision.options.restart_on_evolve)
    decision.stop = stop_for(caused, ErrorKind::schema_evolved);
  return decision;
}

}}}  // namespace widen
