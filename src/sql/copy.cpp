#include "sql/copy.hpp"

#include <algorithm>
#include <optional>

#include "delta/constraints.hpp"
#include "delta/load_records.hpp"
#include "delta/schema_change.hpp"
#include "delta/table.hpp"
#include "io/links.hpp"
#include "io/locations.hpp"
#include "io/option_groups.hpp"
#include "io/store_options.hpp"
#include "read/read_options.hpp"
#include "read/reader.hpp"
#include "sql/relations.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/rules/statement_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Answer CopyRun::run() {
  WIDEN_TRY(read_options());
  WIDEN_ASSIGN(DeltaTable table, context_.open(copy_.table));
  if (table.version() < 0) return SqlContext::not_found(log_of(table), missing_table);
  WIDEN_TRY(follow_recipe(log_of(table).snapshot().metadata));
  WIDEN_ASSIGN(const SourceFiles listed, SourceFiles::select(context_,
                                                             {.locations = {copy_.source},
                                                              .names = copy_.files,
                                                              .pattern = copy_.pattern,
                                                              .left_out = {log_of(table).root}},
                                                             request_));
  if (copy_.validated_rows) return validate(table, listed);
  const Status done = context_.change_table(table, "COPY INTO", [&](Transaction& change) -> Status {
    WIDEN_ASSIGN(const Rows rows, prepare(change, listed, table_options(context_.options()).widen_by));
    return change.write(rows);
  });
  WIDEN_TRY(done);
  return counts({{"num_affected_rows", rows_}, {"num_inserted_rows", rows_}, {"num_skipped_corrupt_files", corrupt_}});
}

Status CopyRun::read_truth(const std::pair<std::string, std::string>& setting, bool& truth) {
  const Expectation expected = read_value(setting.second, truth);
  return expected.empty() ? Status() : invalid_value(cited(setting.first), cited(setting.second), "true or false");
}

Status CopyRun::use_credential() {
  const auto named = context_.credentials.find(fold_case(copy_.credential_name));
  if (!copy_.credential_name.empty() && named == context_.credentials.end()) {
    return usage_error(errors::invalid_option_value, "There is no credential " + cited(copy_.credential_name),
                       "Give --config a file with {\"credentials\": {" + json_string(copy_.credential_name) +
                           ": {\"azure.sasToken\": \"...\"}}}, or with the keys of another store");
  }
  const Settings& settings = copy_.credential_name.empty() ? copy_.credentials : named->second;
  if (!settings.empty()) forget_keys(request_.options);
  for (const auto& [key, value] : settings) WIDEN_TRY(set_option(request_.options, key, value, options_in({"Stores"})));
  if (copy_.encryption_key.empty()) return {};
  if (!is_in_store(copy_.source) || cloud_of(copy_.source) != Cloud::s3)
    return usage_error(errors::copy_into_syntax_error, "ENCRYPTION is for a source in S3", "Leave that clause out");
  adapter_options(request_.options).store.s3_customer_key = copy_.encryption_key;
  return {};
}

Status CopyRun::read_options() {
  Options& options = request_.options;
  request_.on_change = nullptr;
  WIDEN_TRY(set_option(options, "format", copy_.format));
  const bool is_csv = options.format == FileFormat::csv;
  merges_files_ = options.format == FileFormat::json || options.format == FileFormat::xml;
  options.infer_column_types.suggest(!is_csv);
  options.header.suggest(false);
  // The statement decides what may change, so no preset may.
  options.schema_evolution_mode = std::nullopt;
  options.mode = ParseMode::fail_fast;
  options.rescues_by_default = false;
  FileOptions& files = adapter_options(options).files;
  files.sample_files = files.sample_bytes = UINT64_MAX;
  if (!copy_.match.by_name) options.partition_columns.emplace();
  WIDEN_TRY(use_credential());
  bool has_headers = false;
  for (const auto& setting : copy_.format_options) {
    WIDEN_TRY(equal_ignoring_case(setting.first, "mergeSchema") ? read_truth(setting, merges_files_)
              : equal_ignoring_case(setting.first, "headers")
                  ? read_truth(setting, has_headers)
                  : set_file_option(
                        options, setting,
                        {"format", "schemaLocation", "schemaEvolutionMode", "restartOnEvolve", "rescuedDataColumn",
                         "schemaInference.sampleSize.numFiles", "schemaInference.sampleSize.numBytes"}));
  }
  if (has_headers || (!copy_.match.by_name && copy_.select_list.empty() && (!is_csv || *options.header))) {
    return usage_error(errors::copy_into_syntax_error,
                       "BY POSITION, a list of columns and headers are for CSV without a header",
                       "Match by name with header, or pass over the first line with skipRows");
  }
  for (const auto& setting : copy_.copy_options) {
    const bool is_force = equal_ignoring_case(setting.first, "force");
    if (!is_force && !equal_ignoring_case(setting.first, "mergeSchema"))
      return usage_error(errors::unsupported_option,
                         "COPY_OPTIONS has only force and mergeSchema, not " + cited(setting.first),
                         "Options of reading go into FORMAT_OPTIONS");
    WIDEN_TRY(read_truth(setting, is_force ? forces_ : evolves_));
  }
  return complete_options(options);
}

Status CopyRun::follow_recipe(const Metadata& table) {
  Options& options = request_.options;
  const bool may_find_header = copy_.match.by_name && !options.header.is_chosen();
  if (may_find_header) options.header.suggest(std::nullopt);
  if (const std::string stored = table.property(recipe_key());
      !stored.empty() && (options.sniff || !options.sniff.is_chosen())) {
    WIDEN_ASSIGN(const Recipe recipe, parse_recipe(stored));
    WIDEN_TRY(apply_recipe(options, recipe));
  }
  if (!options.sniff) {
    if (!options.header) options.header.suggest(false);
    return {};
  }
  options.apply(Preset::sniff);
  if (has_headroom(options)) options.drop_field_if_all_null.suggest(true);
  return complete_options(options);
}

Status CopyRun::judge(const Summary& summary) {
  if (summary.malformed != 0 && !std::exchange(has_warned_, true))
    context_.warn(notice_about(summary.first_malformed.file, "some records are malformed, and go as mode says"));
  if (summary.dropped == 0 || summary.misfits.empty()) return {};
  const auto& [key, first] = *summary.misfits.begin();
  Error error =
      input_error(errors::copy_into_schema_mismatch_with_target_table,
                  "A value of " + path_text(key.first) + " has no place (" + std::string(to_string(key.second)) + ")",
                  "Mend it, or use widen load, which rescues such values", first.file);
  error.line = first.line;
  error.column = first.line == 0 ? 0 : 1;
  return error;
}

Result<Rows> CopyRun::read(SourceFiles& source, const Schema& table) {
  const bool follows_table = copy_.match.by_name && copy_.select_list.empty() && request_.options.infer_column_types;
  const auto judging = [this](const Summary& summary) { return judge(summary); };
  Result<Rows> rows = source.open(follows_table ? table : Schema(), judging, &recipe_);
  if (!rows || merges_files_ || source.inputs.files.size() == 1 || !copy_.match.by_name) return rows;
  SourceFiles first = source;
  first.inputs.files.resize(1);
  first.request = for_schema_only(first.request);
  first.request.on_advice = nullptr;
  WIDEN_TRY(apply_recipe(first.request.options, recipe_));
  WIDEN_ASSIGN(const Rows alone, first.open(follows_table ? table : Schema(), judging));
  for (const Change& change : diff(alone.schema, rows->schema)) {
    if (change.kind != ChangeKind::added) continue;
    return input_error(errors::copy_into_source_schema_inference_failed,
                       "It lacks the column " + path_text(change.path) + ", which other files have",
                       "Add FORMAT_OPTIONS ('mergeSchema' = 'true')", first.inputs.files[0].source.name);
  }
  return rows;
}

Result<Rows> CopyRun::select_from(const Rows& rows, bool hides_metadata, Transaction& change) const {
  WIDEN_ASSIGN(std::vector<QueryInput> inputs, open_relations(context_, relations_, &change));
  const Query query = select_of(copy_.select_list, input_item(inputs.size()));
  inputs.push_back({rows.schema, [rows] { return rows; }});
  if (hides_metadata) inputs.back().hidden_column = metadata_column;
  return run_query(context_.libraries(), query, std::move(inputs), context_.query_rules(true));
}

Result<Rows> CopyRun::prepare(Transaction& change, SourceFiles source, WidenBy way) {
  if (change.is_new()) return SqlContext::not_found(change.log, missing_table);
  const Schema& table = change.metadata.schema;
  // A link may lead elsewhere tomorrow, and another link to today's file. So both paths are recorded, and asked
  // about.
  LinkResolver links;
  std::erase_if(source.inputs.files, [&](const InputFile& file) {
    const std::string& path = file.source.name;
    if (forces_ || was_copied(change.log.snapshot(), path)) return !forces_;
    const std::string real = links.real_path(path);
    if (!was_copied(change.log.snapshot(), real)) return false;
    context_.warn(notice_about(path, is_double_of(real)));
    return true;
  });
  WIDEN_TRY(source.keep_readable());
  rows_ = 0;
  corrupt_ = source.corrupt;
  const std::vector<Source> files = sources_of(source.inputs.files);
  if (!forces_ && may_have_forgotten_copies(change.log.snapshot(), files)) {
    context_.warn(notice_about(change.log.root, std::string("under ") + txn_retention_key +
                                                    " it may have forgotten files that widen 0.1.0 copied into it, "
                                                    "whose rows it then gets twice"));
  }
  make_copies_lasting(change);
  for (const Source& file : files) {
    record_copy(change, file.name);
    record_copy(change, links.real_path(file.name));
  }
  WIDEN_ASSIGN(const bool hides_metadata, copy_.offers_metadata && !files.empty() ? source.offer_metadata() : false);
  Result<Rows> rows = source.inputs.files.empty() ? Rows() : read(source, table);
  WIDEN_TRY(rows);
  if (rows->schema.fields.empty()) return Rows{table, source_of({})};
  if (request_.options.sniff) {
    // Matching by position turns the header off, which says nothing of the files.
    if (!copy_.match.by_name) std::erase(recipe_, Setting{"header", "false"});
    change.metadata.properties[recipe_key()] = to_json(lasting_part(recipe_));
  }
  if (!copy_.select_list.empty()) rows = select_from(*rows, hides_metadata, change);
  WIDEN_TRY(rows);
  WriteRules rules = context_.rules_for(change.metadata, evolves_);
  rules.rows_are_untyped = !request_.options.infer_column_types;
  WIDEN_ASSIGN(const WritePlan plan, plan_copy(table, rows->schema, copy_.match, rules));
  WIDEN_TRY(change_schema(change, plan, way));
  return assigned_rows(*std::move(rows), plan.assignments, table, rows_, request_.options);
}

Answer CopyRun::validate(DeltaTable& table, const SourceFiles& source) {
  constexpr std::size_t most_shown = 50;
  WIDEN_TRY(table.check_writable());
  Transaction trial(log_of(table));
  WIDEN_TRY(notice_foreign_values(trial));
  WIDEN_ASSIGN(const Rows given, prepare(trial, source, WidenBy::metadata));
  WIDEN_ASSIGN(const Rows rows, in_table_columns(trial.metadata, given, RowsAre::added, context_.libraries()));
  Array preview(TypeId::structure, rows.schema.fields);
  const auto show = [&](RecordBatch& batch) {
    preview.append_rows(batch.arrays, 0, std::min(most_shown - preview.size(), batch.rows()));
    return Status();
  };
  WIDEN_TRY(
      check_constraints(trial.metadata, first_rows(rows, *copy_.validated_rows).next, context_.libraries(), show));
  return std::optional(rows_of(rows.schema, std::move(preview)));
}

}}}  // namespace widen
