#include "delta/retyping.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "delta/constraints.hpp"
#include "delta/protocol.hpp"
#include "delta/retype_checks.hpp"
#include "delta/schema_change.hpp"
#include "delta/storable.hpp"
#include "delta/text_origins.hpp"
#include "delta/upkeep.hpp"
#include "expressions/syntax.hpp"
#include "io/input_file.hpp"
#include "io/locations.hpp"
#include "read/column_recipes.hpp"
#include "read/feed_commit.hpp"
#include "read/schema_store.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/convert/printed_type.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status Retyping::attempt(Transaction& change) {
  WIDEN_TRY(notice_foreign_values(change));
  old_ = change.metadata;
  WIDEN_TRY(plan(change));
  const std::vector<DataFile> files = change.old_files();
  WIDEN_TRY(add_rescue_column_if_needed(change, files));
  map_new_columns(change.metadata);
  WIDEN_TRY(check_constraints(change.metadata, source_of({}), change.log.libraries));
  if (maps_columns(old_) || breaks_streams(done_under_, change.metadata.schema)) {
    for (auto& entry : std::exchange(done_, {}))
      spares_.insert(spares_.end(), entry.second.files.begin(), entry.second.files.end());
  }
  done_under_ = change.metadata.schema;

  outcome = {diff(old_.schema, change.metadata.schema)};
  for (const DataFile& file : files) {
    // Another writer may have deleted rows of the file since the last attempt.
    if (!done_.contains(file.path + file.vector_id())) WIDEN_TRY(work_on(change, file));
    const Done& done = done_.at(file.path + file.vector_id());
    outcome.counts.merge(done.counts);
    if (!done.is_replaced) continue;
    ++outcome.files;
    WIDEN_TRY(change.remove(file));
    for (const DataFile& written : done.files) change.add(written);
  }
  WIDEN_TRY(check_few_rescued(outcome.counts, given_));
  change.info.parameters["columns"] = ddl_;
  change.info.metrics = {{"numValuesTakenBack", outcome.counts.taken_back},
                         {"numValuesRescued", outcome.counts.rescued}};
  const bool changes_schema = breaks_streams(old_.schema, change.metadata.schema);
  if (changes_schema || outcome.files != 0) change.notices.push_back(cost_for_streams(changes_schema));
  return {};
}

Status Retyping::discard(const DeltaLog& log) {
  for (const auto& entry : done_) spares_.insert(spares_.end(), entry.second.files.begin(), entry.second.files.end());
  for (const DataFile& file : spares_) {
    if (!log.snapshot().files.contains(percent_decoded(file.path)))
      WIDEN_TRY(log.storage->remove(location_of(file, log.root)));
  }
  return {};
}

Status Retyping::plan(Transaction& change) {
  WIDEN_ASSIGN(Schema schema, retyped_schema(old_.schema, ddl_, given_));
  options_ = given_;
  WIDEN_TRY(name_declared_fields(options_, schema.fields));
  WIDEN_ASSIGN(const Recipe kept, recipe_in(old_.schema.fields));
  WIDEN_TRY(apply_recipe(options_, kept));
  const Recipe own = recipe_of(options_);
  WIDEN_ASSIGN(const Recipe of_feed, find_recipe_of_feed(change));
  WIDEN_TRY(apply_recipe(options_, of_feed));
  Recipe lasting;
  for (Setting setting : recipe_of(options_)) {
    // A name that was sent to a column follows that column to its new name.
    const std::optional<std::string> next =
        plain_option(setting.name) == "rename" ? renamed(setting.value, std::nullopt, given_) : std::nullopt;
    if (next) WIDEN_TRY(set_option(options_, setting.name, setting.value = *next));
    if (column_of(setting.name) && (next || std::count(own.begin(), own.end(), setting) != 0))
      lasting.push_back(setting);
  }
  keep_recipe_in(schema.fields, lasting);

  reread_.clear();
  const std::vector<Field> physical = physical_fields(old_.schema.fields, maps_columns(old_));
  const std::vector<bool> is_read_again = read_again(old_.schema, schema, options_);
  const TextMap<std::size_t> index = index_fields(schema.fields);
  for (std::size_t i = 0; i < physical.size(); ++i) {
    if (!is_read_again[i]) continue;
    reread_.push_back(physical[i].name);
    const auto position = index.find(fold_case(new_name(old_.schema.fields[i])));
    if (position == index.end()) continue;
    Field* const field = &schema.fields[position->second];
    if (field->type != string) WIDEN_TRY(find_printed_type(change.log, old_.schema.fields[i]));
    // Every file with the column is written again, in the new type.
    field->metadata.erase(type_changes_key);
    forget_type_changes(field->type.fields);
    if (field->declared) field->metadata.erase(sized_type_key);
  }
  std::vector<std::string> partitions = old_.partition_columns;
  for (std::string& name : partitions) name = renamed(name, std::nullopt, given_).value_or(name);
  change.metadata.partition_columns = as_in_schema(schema, partitions);
  change.metadata.schema = std::move(schema);
  WIDEN_TRY(Layout::of(change.metadata));
  for (const Field& column : change.metadata.schema.fields) WIDEN_TRY(check_storable(column));
  return check_new_columns(change);
}

Result<Recipe> Retyping::find_recipe_of_feed(const Transaction& change) const {
  if (recipe_of_feed) return *recipe_of_feed;
  const std::string location = file_options(given_).schema_location.empty()
                                   ? own_schema_location(change.log.root)
                                   : file_options(given_).schema_location.get();
  WIDEN_ASSIGN(const std::optional<Recipe> committed,
               committed_recipe(change.metadata.properties, feed_recipe_key(change.log.root, location)));
  if (committed) return *committed;
  WIDEN_ASSIGN(const std::optional<SchemaVersion> stored, SchemaStore(location, given_, change.log.libraries).latest());
  return stored ? stored->recipe : Recipe();
}

std::string Retyping::new_name(const Field& column) const {
  return renamed(column.name, std::nullopt, given_).value_or(column.name);
}

Status Retyping::find_printed_type(const DeltaLog& log, Field& column) const {
  const std::vector<std::string> own = values_of(options_of_column(options_, column.name), "thousandsSeparator");
  const bool groups_with_points = (join_text(own, "") + options_.thousands_separator).find('.') != std::string::npos;
  if (column.type != string || column.metadata.contains(printed_from_key) || !groups_with_points) return {};
  WIDEN_ASSIGN(const std::optional<Type> former, type_before_string(log, column.name));
  if (former) set_printed_type(column, *former);
  return {};
}

Properties Retyping::text_origins_after(const Transaction& change, const DataFile& file,
                                        const RetypeCounts& counts) const {
  std::map<std::string, const Field*> marked;
  for (const Field& column : change.metadata.schema.fields) {
    if (column.metadata.contains(printed_from_key) && !counts.of_mixed_origin.contains(column.name))
      marked[fold_case(column.name)] = &column;
  }
  std::map<const Field*, std::set<TextOrigin>> origins;
  for (const Field& old : old_.schema.fields) {
    const auto found = marked.find(fold_case(new_name(old)));
    if (found == marked.end()) continue;
    const bool prints = prints_values(old.type, found->second->type);
    if (prints) origins[found->second].insert(TextOrigin::printed);
    if (old.metadata.contains(printed_from_key)) {
      origins[found->second].insert(text_origin(file, old, old_));
    } else if (!prints) {
      origins[found->second].insert(TextOrigin::input);
    }
  }
  Properties tags;
  for (const auto& [column, all] : origins) {
    if (all.size() == 1) tag_text_origin(tags, *column, change.metadata, *all.begin());
  }
  return tags;
}

Status Retyping::check_new_columns(const Transaction& change) const {
  const Result<Schema> unhinted = retyped_schema(old_.schema, "", given_);
  const Result<std::vector<Hint>> hints = parse_hints(ddl_);
  for (Hint hint : *hints) {
    if (find_field(unhinted->fields, hint.path[0]) != nullptr) continue;
    const Schema alone{{*find_field(change.metadata.schema.fields, hint.path[0])}};
    const Field* const rescue = find_field(old_.schema.fields, retype_rescue_column(given_));
    WIDEN_ASSIGN(const RetypeCounts counts, rescue == nullptr ? RetypeCounts()
                                                              : try_out(change, narrowed(old_, {{*rescue}}),
                                                                        change.log.snapshot().live_files(), alone));
    if (counts.taken_back == 0)
      return unresolved_column(errors::unresolved_column_with_suggestion, {hint.path[0]}, unhinted->fields);
  }
  return {};
}

Status Retyping::add_rescue_column_if_needed(Transaction& change, const std::vector<DataFile>& files) const {
  const std::string name = retype_rescue_column(given_);
  if (find_field(old_.schema.fields, name) != nullptr || reread_.empty()) return {};
  for (const DataFile& file : files) {
    WIDEN_ASSIGN(const RetypeCounts counts, try_out(change, old_, {file}, change.metadata.schema));
    if (counts.rescued == 0) continue;
    change.metadata.schema.fields.push_back({name, string});
    break;
  }
  return {};
}

Status Retyping::work_on(Transaction& change, const DataFile& file) {
  Done done;
  WIDEN_ASSIGN(const bool is_affected, has_column_to_read_again(change, file));
  done.is_replaced = is_affected;
  if (const Field* const rescue = find_field(old_.schema.fields, retype_rescue_column(given_));
      !is_affected && rescue != nullptr) {
    // The rescue column alone shows that most files have nothing to take back, and is quick to read.
    Result<RetypeCounts> counts = try_out(change, narrowed(old_, {{*rescue}}), {file}, change.metadata.schema);
    if (counts && counts->taken_back != 0) counts = try_out(change, old_, {file}, change.metadata.schema);
    WIDEN_TRY(counts);
    done = {*counts, counts->taken_back != 0, {}};
  }
  if (done.is_replaced) {
    done.counts = {};
    WIDEN_ASSIGN(const Rows rows, retyped_rows(change, old_, {file}, change.metadata.schema, done.counts));
    WIDEN_TRY(change.write(rows, RowsAre::updated));
    done.files = change.hand_over();
    const Properties origins = text_origins_after(change, file, done.counts);
    for (DataFile& written : done.files) written.tags.insert(origins.begin(), origins.end());
  }
  done_.emplace(file.path + file.vector_id(), std::move(done));
  return {};
}

Result<bool> Retyping::has_column_to_read_again(const Transaction& change, const DataFile& file) const {
  if (reread_.empty()) return false;
  WIDEN_ASSIGN(const Rows stored, open_data_file(change.log, file));
  const TextMap<std::size_t> columns = index_fields(stored.schema.fields);
  return std::any_of(reread_.begin(), reread_.end(), [&](const std::string& name) {
    return file.partition_values.contains(name) || columns.contains(fold_case(name));
  });
}

Result<RetypeCounts> Retyping::try_out(const Transaction& change, const Metadata& from,
                                       const std::vector<DataFile>& files, const Schema& to) const {
  RetypeCounts counts;
  WIDEN_ASSIGN(const Rows rows, retyped_rows(change, from, files, to, counts));
  WIDEN_TRY(drain(rows.next));
  return counts;
}

Result<Rows> Retyping::retyped_rows(const Transaction& change, const Metadata& from, const std::vector<DataFile>& files,
                                    const Schema& to, RetypeCounts& counts) const {
  WIDEN_ASSIGN(const Rows old, DataFileReader::open(change.log, from, files));
  RetypeContext context{files.empty() ? "" : location_of(files[0], change.log.root)};
  context.format_of = [this](std::string_view path) {
    InputFile file;
    read_extensions(base_name(path), file);
    return file.format.value_or(given_.format.value_or(FileFormat::csv));
  };
  context.can_store = [&change](const Field& column, std::string_view text) {
    const TextTest test = text_test_for(column, change.metadata, {});
    return !test || test(text);
  };
  // Several files are read at once only for their rescued data.
  context.origin_of = [this, file = files.size() == 1 ? files[0] : DataFile()](const Field& column) {
    const TextOrigin origin = text_origin(file, column, old_);
    return origin != TextOrigin::unknown ? origin : table_options(given_).unknown_texts.value_or(origin);
  };
  return Rows{to, [this, next = old.next, context, &to, &counts]() -> Result<std::optional<RecordBatch>> {
                Result<std::optional<RecordBatch>> batch = next();
                if (!batch || !*batch) return batch;
                WIDEN_ASSIGN(Retyped done, retype(**std::move(batch), to, options_, context));
                counts.merge(done.counts);
                // The table gets no rescue column that would stay empty.
                done.rows.arrays.children.resize(to.fields.size());
                done.rows.schema = std::make_shared<const Schema>(to);
                return std::optional(std::move(done.rows));
              }};
}

}}}  // namespace widen
