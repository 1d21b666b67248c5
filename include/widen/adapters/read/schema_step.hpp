// The schema step of a micro-batch: infers or loads the schema, evolves it once, and saves it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/read/column_recipes.hpp"
#include "widen/adapters/read/preset.hpp"
#include "widen/adapters/read/request.hpp"
#include "widen/adapters/read/retype_advice.hpp"
#include "widen/adapters/read/schema_store.hpp"
#include "widen/adapters/read/sniffing.hpp"
#include "widen/adapters/read/typed_files.hpp"
#include "widen/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool comes_before(const InputFile& a, const InputFile& b) { return a.source.order < b.source.order; }

/// Gives the number of files that a first schema comes from: the newest. They and the rest each keep their order.
inline std::size_t put_sample_first(std::vector<InputFile>& files, const Options& options) {
  std::stable_sort(files.begin(), files.end(), [](const InputFile& a, const InputFile& b) {
    return a.source.modified_micros > b.source.modified_micros;
  });
  std::size_t sampled = 0;
  for (std::uint64_t size = 0; sampled < std::min<std::uint64_t>(files.size(), file_options(options).sample_files) &&
                               (sampled == 0 || size < file_options(options).sample_bytes);) {
    size += files[sampled++].source.size;
  }
  const auto rest = files.begin() + static_cast<std::ptrdiff_t>(sampled);
  std::sort(files.begin(), rest, comes_before);
  std::sort(rest, files.end(), comes_before);
  return sampled;
}

class SchemaStep {
 public:
  /// `table` has the columns that the rows will go to, if any. `elsewhere` stands in for the pass over the files.
  SchemaStep(FileSet& set, const Schema& table, FileSurvey elsewhere = {})
      : set_(set),
        options_(set.request.options),
        table_(data_fields(table, options_)),
        store_(file_options(options_).schema_location, options_, set.request.libraries),
        elsewhere_(std::move(elsewhere)) {}

  /// With a given schema the defaults differ: no evolution, no header and no rescue column. Call it before any file is
  /// opened.
  static Status prepare(ReadRequest& request) {
    if (!request.schema) return {};
    Options& options = request.options;
    // A preset promises to lose nothing, and can no longer keep that by widening.
    if (!options.schema_evolution_mode) options.schema_evolution_mode = EvolutionMode::none;
    if (widens_types(options)) options.schema_evolution_mode.suggest(EvolutionMode::rescue);
    if (adds_columns(options)) {
      return usage_error(
          errors::cf_add_new_not_supported, "A given schema cannot take new columns",
          "Give the types as schemaHints, or set schemaEvolutionMode to rescue, failOnNewColumns or none");
    }
    if (request.schema->fields.empty())
      return usage_error(errors::empty_schema, "The given schema has no column", "Name one");
    const bool lists_rescue_column = find_field(request.schema->fields, default_rescue_column) != nullptr;
    if (!options.rescued_data_column && (lists_rescue_column || evolution_mode(options) == EvolutionMode::rescue)) {
      options.rescued_data_column = default_rescue_column;
    }
    options.rescues_by_default = false;
    if (!std::exchange(options.schema_hints, {}).empty() && request.on_notice)
      request.on_notice("schemaHints is ignored, since a schema is given");
    if (!options.sniff) options.header = options.header.value_or(false);
    for (Field& field : request.schema->fields) declare(field);
    return {};
  }

  Result<Schema> settle() {
    if (set_.request.schema) {
      WIDEN_TRY(check_declared(*set_.request.schema, options_));
      Result<Schema> schema = check_given(*set_.request.schema);
      if (schema) give_advice(false);
      return schema;
    }
    const Options given = options_;
    // Another process may save a version first. Then this batch is judged again, against that one.
    while (true) {
      Result<std::optional<SchemaVersion>> stored =
          file_options(options_).schema_location.empty() ? std::optional<SchemaVersion>() : store_.latest();
      WIDEN_TRY(stored);
      WIDEN_TRY(start_from(given, *stored));
      Schema known = *stored ? decided(usable_part((*stored)->schema)) : Schema();
      const bool is_first = known.fields.empty();
      Result<Evolution> step = is_first ? infer_first() : evolve_stored(std::move(known), (*stored)->batch);
      if (step && is_first && !table_.empty()) step = start_from_table(*std::move(step));
      WIDEN_TRY(step);
      step->schema = decided(std::move(step->schema));
      if (const Status fit = check_columns(step->schema); !fit) return with_its_file(fit.error());
      WIDEN_TRY(check_declared(step->schema, given));
      const Result<bool> saved = save(*stored, *step);
      WIDEN_TRY(saved);
      if (!*saved) continue;
      if (!step->schema.fields.empty()) WIDEN_TRY(note_preset(given, set_.request.libraries));
      // A feed with a recipe would be told of the same respelled or waiting names in every batch.
      if (options_.sniff && !file_options(options_).schema_location.empty())
        std::erase_if(step->warnings, [this](const std::string& note) { return !store_.is_news({{}, note}); });
      set_.notify(step->warnings);
      give_advice(!file_options(options_).schema_location.empty());
      if (set_.request.on_change) std::for_each(step->changes.begin(), step->changes.end(), set_.request.on_change);
      std::erase_if(step->changes, [](const Change& change) { return change.file.empty(); });  // Hints cause no stop.
      if (step->changes.empty() || options_.restart_on_evolve || file_options(options_).schema_location.empty())
        return std::move(step->schema);
      return stop_for(step->changes, ErrorKind::schema_evolved);
    }
  }

  /// Takes over a schema that was settled with the same request. Which columns are declared is not stored with it.
  Result<Schema> resume(const Schema& settled) {
    elsewhere_ = [](std::span<const InputFile>, const Options&, const ProfileScope&) { return Profile(); };
    if (set_.request.schema) return check_given(*set_.request.schema);
    Result<Evolution> hinted = evolve(settled, Profile(), options_);
    WIDEN_TRY(hinted);
    return std::move(hinted->schema);
  }

 private:
  Status start_from(const Options& given, const std::optional<SchemaVersion>& stored) {
    options_ = given;
    advice_.clear();
    WIDEN_TRY(table_recipe_ = recipe_in(table_));
    WIDEN_TRY(apply_recipe(options_, *table_recipe_));
    if (stored) WIDEN_TRY(apply_recipe(options_, stored->recipe));
    // A table's readers would see a column that had only nulls change its type.
    if (has_headroom(options_) && set_.request.limits.is_only_output) options_.drop_field_if_all_null.suggest(true);
    return stored && !stored->recipe.empty() ? complete_options(options_) : Status();
  }

  void give_advice(bool is_of_a_feed) const {
    for (const Advice& advice : advice_) {
      if (set_.request.on_advice && (advice.is_taken || !is_of_a_feed || store_.is_news(advice)))
        set_.request.on_advice(advice);
    }
  }

  /// `hinted` is the known schema with the hints laid over it. Both are empty in a first inference.
  Result<Profile> profile(std::span<InputFile> files, const Schema& known, const Schema& hinted) {
    for (InputFile& file : files) {
      if (file.is_stream && !elsewhere_) WIDEN_TRY(spool(file));
    }
    const FileSurvey here = [this](std::span<const InputFile> some, const Options& options, const ProfileScope& scope) {
      return set_.profile(some, options, scope);
    };
    const FileSurvey& survey = elsewhere_ ? elsewhere_ : here;
    if (options_.sniff || set_.request.on_advice)
      return sniff_files(set_.request, files, known, ProfileDepth::advice, survey, advice_,
                         elsewhere_ ? Survey() : head_survey(set_, files));
    options_.tuning.clues = Clues::ignored;
    return survey(files, options_, {ProfileDepth::types, hinted.fields.empty() ? nullptr : &hinted});
  }

  Status check_columns(const Schema& schema) const {
    const OutputLimits& limits = set_.request.limits;
    for (const Field& column : schema.fields) WIDEN_TRY(limits.check_column ? limits.check_column(column) : Status());
    return {};
  }

  /// Leaves out the stored columns that the table cannot hold. Release 0.1.0 saved such columns, and then failed on
  /// every run.
  Schema usable_part(Schema stored) const {
    const OutputLimits& limits = set_.request.limits;
    if (limits.is_only_output)
      std::erase_if(stored.fields, [&](const Field& column) { return !limits.check_column(column); });
    return stored;
  }

  Schema decided(Schema schema) const {
    if (!set_.request.limits.keeps_first_types) return schema;
    for (Field& column : schema.fields) column.metadata.erase(undecided_key);
    return schema;
  }

  /// A merged profile does not say which file gave a column its shape, so each is asked by itself.
  Error with_its_file(const Error& error) {
    for (InputFile& file : set_.inputs.files) {
      const Result<Evolution> own = infer_sample({&file, 1});
      const Status fit = own ? in_file(file.source.name, check_columns(own->schema)) : Status();
      if (!fit && fit.error().error_class == error.error_class) return fit.error();
    }
    return error;
  }

  Result<Schema> check_given(const Schema& given) {
    Schema schema{data_fields(given, options_)};
    const auto& partitions = set_.inputs.files[0].source.partitions;
    for (const Field& field : schema.fields) {
      const auto is_its_folder = [&](const auto& partition) {
        return fold_case(partition.first) == fold_case(field.name);
      };
      if (is_corrupt_record_column(field, options_) || std::any_of(partitions.begin(), partitions.end(), is_its_folder))
        continue;
      options_.column_names.push_back(field.name);
    }
    WIDEN_TRY(evolve_over(schema, set_.inputs.files));
    return schema;
  }

  Status check_declared(const Schema& schema, const Options& given) const {
    const std::string& location = set_.request.limits.table;
    return location.empty() ? Status() : check_declared_types(schema, {table_}, location, given);
  }

  /// Equal while a batch is run again with the same files, and nobody has changed the table's schema.
  std::string batch_stamp() const {
    if (table_.empty()) return "";
    std::uint64_t sum = stable_hash(to_ddl(Schema{table_}));
    for (const InputFile& file : set_.inputs.files) sum += file_hash(file.stored());
    return std::to_string(sum);
  }

  /// The table is the authority on its schema. The stored one is ahead of it only for the batch that it was saved for.
  Result<Evolution> evolve_stored(Schema schema, const std::string& saved_for) {
    schema = table_.empty() || saved_for == batch_stamp() ? aligned(std::move(schema), {table_}, Alignment::join)
                                                          : followed(std::move(schema), {table_});
    return evolve_over(schema, set_.inputs.files);
  }

  /// A first schema has the table's types, and wider ones only where a value needs them.
  Result<Evolution> start_from_table(Evolution first) {
    const Schema inferred = first.schema;
    first.schema = aligned(inferred, {table_}, Alignment::take);
    if (diff(inferred, first.schema).empty() && options_.schema_hints.empty()) return first;
    const auto mode = std::exchange(options_.schema_evolution_mode, EvolutionMode::add_new_columns_with_type_widening);
    const auto prefers_decimal = std::exchange(options_.prefers_decimal, std::nullopt);
    Result<Evolution> step = evolve_over(first.schema, set_.inputs.files);
    options_.schema_evolution_mode = mode;
    options_.prefers_decimal = prefers_decimal;
    WIDEN_TRY(step);
    first.schema = std::move(step->schema);
    return first;
  }

  Result<Evolution> evolve_over(const Schema& schema, std::span<InputFile> files) {
    if (is_typed(set_.inputs.format)) return evolve_typed(set_, schema, files);
    Result<Evolution> hinted = evolve(schema, Profile(), options_);
    // Under FAILFAST the pass also makes sure that no row goes out before the failure.
    if (!hinted || !(needs_profile_pass(options_) || options_.mode == ParseMode::fail_fast || options_.sniff))
      return hinted;
    const Result<Profile> evidence = profile(files, schema, hinted->schema);
    WIDEN_TRY(evidence);
    return evolve(schema, *evidence, options_);
  }

  Result<Evolution> infer_first() {
    std::vector<InputFile>& files = set_.inputs.files;
    const std::span<InputFile> sample = std::span(files).first(put_sample_first(files, options_));
    const std::span<InputFile> rest = std::span(files).subspan(sample.size());
    Result<Evolution> step = infer_from(sample, rest);
    std::sort(files.begin(), files.end(), comes_before);
    return step;
  }

  Result<Evolution> infer_from(std::span<InputFile> sample, std::span<InputFile> rest) {
    Result<Evolution> first = infer_sample(sample);
    if (!first || rest.empty()) return first;
    Result<Evolution> step = evolve_over(first->schema, rest);
    if (step) step->warnings = std::move(first->warnings);
    return step;
  }

  Result<Evolution> infer_sample(std::span<InputFile> sample) {
    if (is_typed(set_.inputs.format)) return evolve_typed(set_, {}, sample);
    const Result<Profile> evidence = profile(sample, {}, {});
    WIDEN_TRY(evidence);
    Result<Inference> first = infer(*evidence, options_);
    WIDEN_TRY(first);
    return Evolution{std::move(first->schema), {}, std::move(first->warnings)};
  }

  /// Without what the table's columns add, which RESTORE must be able to take away.
  Recipe feed_recipe(const Recipe& old) const {
    if (!options_.sniff && old.empty()) return {};
    Recipe recipe = lasting_part(recipe_of(options_));
    const auto is_the_tables = [this](const Setting& setting) {
      return std::any_of(table_recipe_->begin(), table_recipe_->end(),
                         [&](const Setting& own) { return own.name == setting.name; });
    };
    std::erase_if(recipe, is_the_tables);
    std::copy_if(old.begin(), old.end(), std::back_inserter(recipe), is_the_tables);
    return recipe;
  }

  Result<bool> save(const std::optional<SchemaVersion>& stored, const Evolution& step) const {
    if (file_options(options_).schema_location.empty() || step.schema.fields.empty()) return true;
    const Recipe old = stored ? stored->recipe : Recipe();
    SchemaVersion version{stored ? stored->number + 1 : 0, step.schema, {}, feed_recipe(old), batch_stamp()};
    forget_what_retype_left(version.schema);
    // Data may need again what the stored schema has and the table has lost. The next run must know whose it is.
    const auto is_caused = [](const Change& change) { return !change.file.empty(); };
    const bool is_for_this_batch =
        stored && (stored->batch == version.batch || std::none_of(step.changes.begin(), step.changes.end(), is_caused));
    if (is_for_this_batch && stored->schema == version.schema &&
        std::is_permutation(old.begin(), old.end(), version.recipe.begin(), version.recipe.end()))
      return true;
    for (const Setting& setting : version.recipe) {
      if (stored && std::find(old.begin(), old.end(), setting) == old.end())
        version.changes.push_back(printable(setting.to_string()));
    }
    for (const Change& change : step.changes) version.changes.push_back(change.to_string());
    if (stored && step.changes.empty()) {
      for (const Change& change : diff(stored->schema, step.schema)) version.changes.push_back(change.to_string());
    }
    return store_.save(version);
  }

  FileSet& set_;
  Options& options_;
  std::vector<Field> table_;
  Result<Recipe> table_recipe_ = Recipe();
  SchemaStore store_;
  FileSurvey elsewhere_;
  std::vector<Advice> advice_;
};

}}}  // namespace widen
