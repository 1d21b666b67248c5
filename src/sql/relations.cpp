#include "sql/relations.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "delta/table.hpp"
#include "io/locations.hpp"
#include "io/option_groups.hpp"
#include "loader/loader.hpp"
#include "loader/state_rows.hpp"
#include "sql/source_files.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A query may leave out the rescue column, so that there is rescued data must be told.
auto warning_of_misfits(const SqlContext& context, std::string path) {
  return [&context, path = std::move(path), was_told = std::make_shared<bool>(false)](const Summary& summary) {
    if (summary.rescued + summary.dropped + summary.malformed != 0 && !std::exchange(*was_told, true))
      context.warn(
          notice_about(path, "some values fit no column, or some records are malformed; `widen read` lists them"));
    return Status();
  };
}

Result<QueryInput> open_files(const SqlContext& context, const Relation& relation) {
  WIDEN_ASSIGN(ReadRequest request, read_files_request(context, relation.options, false));
  WIDEN_ASSIGN(SourceFiles found, SourceFiles::select(context, {{relation.name.path}}, std::move(request)));
  WIDEN_TRY(found.keep_readable());
  std::uint64_t bytes = 0;
  for (const InputFile& file : found.inputs.files) bytes += file.source.size;
  if (found.inputs.files.empty()) return no_file_in({relation.name.path});
  const auto judge = warning_of_misfits(context, relation.name.path);
  WIDEN_ASSIGN(const bool hides, relation.offers_metadata ? found.offer_metadata() : false);
  WIDEN_ASSIGN(Rows first, found.open({}, judge));
  return QueryInput{first.schema,
                    [files = found, judge, unused = std::make_shared<std::optional<Rows>>(first)] {
                      return *unused ? *std::exchange(*unused, std::nullopt) : files.open({}, judge);
                    },
                    bytes,
                    {},
                    hides ? metadata_column : ""};
}

Result<QueryInput> open_state(const SqlContext& context, const Relation& relation) {
  Result<std::string> location = context.location_of(relation.name);
  if (location && relation.kind == Relation::Of::table_state) location = checkpoint_location(*location, {});
  WIDEN_TRY(location);
  WIDEN_ASSIGN(const std::shared_ptr<FileState> state, inspect_checkpoint(*location, context.request.read));
  const auto rows = [kept = state, has_reasons = relation.offers_reason] { return state_rows_of(kept, has_reasons); };
  return QueryInput{rows().schema, rows};
}

}  // namespace

Result<ReadRequest> read_files_request(const SqlContext& context, const Settings& settings, bool streams) {
  ReadRequest request = context.request.read;
  Options& options = request.options;
  options.apply(Preset::sniff);
  options.preset_of_old_feeds = Preset::automatic;
  // A streaming table follows its files, whatever the session lets other writes do.
  adapter_options(options).table.merge_schema = std::nullopt;
  request.parser = nullptr;
  for (const auto& setting : settings) {
    if (equal_ignoring_case(setting.first, "schema")) {
      WIDEN_ASSIGN(Schema schema, parse_ddl(setting.second));
      request.schema = std::move(schema);
      continue;
    }
    WIDEN_TRY(streams ? set_option(options, setting.first, setting.second,
                                   options_in({"Reading", "Files", "Loader", "Table", "azure.connectionString"}))
                      : set_file_option(options, setting, {"schemaLocation"}));
  }
  // A query names the columns as the files do, unless it asks for sniffing by name.
  if (!options.sniff.is_chosen() && options.preset_of_old_feeds) options.clean_names.suggest(false);
  if (request.schema && !options.sniff) options.header = options.header.value_or(true);
  return request;
}

Result<QueryInput> open_table(const SqlContext& context, const Relation& relation, Transaction* change) {
  const TableName& name = relation.name;
  WIDEN_ASSIGN(const std::string location, context.location_of(name));
  // A write that reads its own table must see the version that it builds on, and conflict with any later one.
  const bool is_written = change != nullptr && !change->is_new() && change->log.root == canonical_location(location);
  std::optional<DeltaTable> other;
  if (!is_written) {
    WIDEN_ASSIGN(DeltaTable table, context.open_existing(name));
    other = std::move(table);
  }
  const DeltaLog& log = other ? log_of(*other) : change->log;
  WIDEN_ASSIGN(const Snapshot earlier, relation.version ? log.snapshot_at(*relation.version) : Snapshot());
  const Snapshot& snapshot = relation.version ? earlier : log.snapshot();
  const Metadata& metadata = snapshot.metadata;
  if (metadata.schema.fields.empty()) return without_columns();
  const std::vector<DataFile> files = other || relation.version ? snapshot.live_files() : change->old_files();
  const auto open_columns = [kept = other, &log, metadata, files](const Schema& columns) {
    return DataFileReader::open(log, narrowed(metadata, columns), files);
  };
  return QueryInput{metadata.schema, {}, size_of(files), open_columns};
}

Result<std::vector<QueryInput>> open_relations(const SqlContext& context, const std::vector<Relation>& relations,
                                               Transaction* change) {
  std::vector<QueryInput> inputs;
  for (const Relation& relation : relations) {
    WIDEN_ASSIGN(QueryInput input, relation.kind == Relation::Of::table ? open_table(context, relation, change)

                                   : relation.kind == Relation::Of::files ? open_files(context, relation)
                                                                          : open_state(context, relation));
    inputs.push_back(std::move(input));
  }
  return inputs;
}

Result<Rows> run_query(const SqlContext& context, const Query& query, const std::vector<Relation>& relations,
                       Transaction* change) {
  WIDEN_ASSIGN(std::vector<QueryInput> inputs, open_relations(context, relations, change));
  return run_query(context.libraries(), query, std::move(inputs), context.query_rules(change != nullptr));
}

}}}  // namespace widen
