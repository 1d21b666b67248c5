#include "delta/schema_change.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "delta/constraints.hpp"
#include "delta/null_counts.hpp"
#include "delta/protocol.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/rules/statement_plans.hpp"
#include "widen/detail/types/names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Tells whether every column that a file shares with the table has the table's type. With `exactly`, it has no others.
bool is_current(const std::vector<Field>& in_file, const std::vector<Field>& physical, bool exactly) {
  const TextMap<std::size_t> index = index_fields(physical);
  return std::all_of(in_file.begin(), in_file.end(), [&](const Field& field) {
    const auto found = index.find(fold_case(field.name));
    if (found == index.end()) return !exactly;
    const Type& type = physical[found->second].type;
    return field.type.scalar == type.scalar && is_current(field.type.fields, type.fields, exactly);
  });
}

/// Notes a widening in `delta.typeChanges`. Only the field of a struct has metadata, so for `a.element.value` the note
/// goes to `a`, with the `fieldPath` element.value.
void record_type_change(Schema& schema, const Change& widening) {
  Field* holder = find_field(schema.fields, widening.path[0]);
  Field* field = holder;
  std::vector<std::string> below;
  for (std::size_t depth = 1; depth < widening.path.size(); ++depth) {
    const bool is_struct = field->type.id() == TypeId::structure;
    field = find_field(field->type.fields, widening.path[depth]);
    below.push_back(field->name);
    if (is_struct) below.clear();
    if (is_struct) holder = field;
  }
  const auto spelled = [](Scalar type) {
    return json_string(std::string(type_name(type.id).json) + decimal_suffix(type));
  };
  const std::string entry = json_object({{"fromType", spelled(widening.from.scalar)},
                                         {"toType", spelled(widening.to.scalar)},
                                         {"fieldPath", below.empty() ? "" : json_string(join_text(below, "."))}});
  std::string& list = holder->metadata[type_changes_key];
  list = (list.size() <= 2 ? "[" : list.substr(0, list.size() - 1) + ",") + entry + "]";
}

/// Some readers parse a partition value only in the spelling of the column's current type.
Status respell_partitions(Transaction& change) {
  WIDEN_ASSIGN(const Layout layout, Layout::of(change.metadata));
  for (const DataFile& old : change.old_files()) {
    DataFile file = old;
    for (const std::size_t column : layout.partitions) {
      // A TIMESTAMP never widens. Respelling one that names no zone could also move it, as it is in its writer's zone.
      if (layout.physical[column].type == timestamp) continue;
      WIDEN_ASSIGN(const Array value, partition_value(layout.physical[column], old));
      WIDEN_ASSIGN(const std::optional<std::string> text, partition_text(layout.physical[column], value, 0));
      file.partition_values[layout.physical[column].name] = text;
    }
    if (file.partition_values != old.partition_values) change.restate(std::move(file));
  }
  return {};
}

}  // namespace

bool may_widen(const Metadata& metadata) {
  return metadata.is_on(widening_key) || metadata.is_on(pending_widening_key);
}

void allow_widening(Transaction& change, bool is_allowed) {
  Properties& properties = change.metadata.properties;
  properties.erase(widening_key);
  properties.erase(pending_widening_key);
  if (is_allowed) properties[has_type_widening(change.protocol) ? widening_key : pending_widening_key] = "true";
}

Result<std::uint64_t> rewrite_old_files(Transaction& change, bool purges) {
  const std::vector<Field> physical = physical_fields(change.metadata.schema.fields, maps_columns(change.metadata));
  std::vector<DataFile> old;
  for (DataFile& file : change.old_files()) {
    WIDEN_ASSIGN(const Rows rows, open_data_file(change.log, file));
    if (!is_current(rows.schema.fields, physical, purges) || (purges && file.deleted)) old.push_back(std::move(file));
  }
  WIDEN_TRY(change.rewrite(old));
  return old.size();
}

void forget_type_changes(std::vector<Field>& fields) {
  for (Field& field : fields) {
    field.metadata.erase(type_changes_key);
    forget_type_changes(field.type.fields);
  }
}

void drop_type_widening(Transaction& change) {
  if (!has_type_widening(change.protocol)) return;
  std::set<std::string> features = features_of(change.protocol);
  std::erase_if(features, [](const std::string& name) { return name.starts_with("typeWidening"); });
  change.protocol = protocol_with(features);
  forget_type_changes(change.metadata.schema.fields);
  allow_widening(change, may_widen(change.metadata));
}

Status change_schema(Transaction& change, const WritePlan& plan, WidenBy way, const std::function<Status()>& write) {
  Metadata& metadata = change.metadata;
  // A concurrent write may have given an undecided column its first values.
  const auto undecided = [](const Schema& schema) {
    return std::count_if(schema.fields.begin(), schema.fields.end(), is_undecided);
  };
  if (undecided(metadata.schema) != 0 && plan.schema != metadata.schema) change.mark_read();
  metadata.schema = plan.schema;
  map_new_columns(metadata);
  if (write) WIDEN_TRY(write());
  std::vector<Change> widenings;
  std::copy_if(plan.changes.begin(), plan.changes.end(), std::back_inserter(widenings), widens_stored_values);
  if (widenings.empty()) return {};
  const auto is_of_partition = [&](const Change& widening) {
    return std::any_of(metadata.partition_columns.begin(), metadata.partition_columns.end(),
                       [&](const std::string& name) { return fold_case(name) == fold_case(widening.path[0]); });
  };
  if (std::any_of(widenings.begin(), widenings.end(), is_of_partition)) WIDEN_TRY(respell_partitions(change));
  if (way == WidenBy::rewrite) {
    WIDEN_TRY(rewrite_old_files(change, false));
    return {};
  }
  for (const Change& widening : widenings) record_type_change(metadata.schema, widening);
  if (!has_type_widening(change.protocol)) {
    metadata.properties[widening_key] = "true";
    change.protocol = protocol_for(metadata, change.protocol);
    change.notices.emplace_back(
        "the table now has the typeWidening feature, and some readers cannot open such tables (Polars and deltalake). "
        "`widen rewrite` drops the feature, and -o widenBy=rewrite never adds it");
  }
  allow_widening(change, true);
  return {};
}

Status notice_foreign_values(Transaction& change) {
  std::vector<Field>& fields = change.metadata.schema.fields;
  const std::vector<Field> physical = physical_fields(fields, maps_columns(change.metadata));
  for (const auto& entry : change.log.snapshot().files) {
    const DataFile& file = entry.second.second;
    if (std::none_of(fields.begin(), fields.end(), is_undecided)) break;
    if (file.tags.contains(own_file_tag)) continue;
    WIDEN_ASSIGN(const Rows rows, open_data_file(change.log, file));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (!is_undecided(fields[i])) continue;
      const auto folder = file.partition_values.find(physical[i].name);
      if (find_field(rows.schema.fields, physical[i].name) != nullptr ||
          (folder != file.partition_values.end() && folder->second))
        fields[i].metadata.erase(undecided_key);
    }
  }
  return {};
}

std::vector<std::string> as_in_schema(const Schema& schema, const std::vector<std::string>& names) {
  std::vector<std::string> spelled;
  for (const std::string& name : names) {
    const Field* const field = find_field(schema.fields, name);
    if (field == nullptr || std::count(spelled.begin(), spelled.end(), field->name) == 0)
      spelled.push_back(field == nullptr ? name : field->name);
  }
  return spelled;
}

Status replace_schema(Transaction& change, Schema schema, const std::vector<std::string>& partition_columns) {
  Metadata& metadata = change.metadata;
  metadata.schema = std::move(schema);
  metadata.partition_columns = as_in_schema(metadata.schema, partition_columns);
  map_new_columns(metadata);
  WIDEN_TRY(Layout::of(metadata));
  return check_constraints(metadata, source_of({}), change.log.libraries);
}

Status admit(Transaction& change, const Schema& rows, const Options& options) {
  Metadata& metadata = change.metadata;
  const bool is_made_now = change.is_new() && metadata.id.empty();
  const TableOptions& given = table_options(options);
  // By default no reader is locked out: the old files are written again, unless somebody has asked for the other way.
  const bool spares_readers =
      options.sniff && lets_tables_evolve(options) && !given.widen_by.is_chosen() && !given.enable_type_widening;
  const bool is_allowed = given.enable_type_widening.value_or(
      is_made_now ? lets_tables_evolve(options) && !spares_readers : may_widen(metadata));
  if (is_allowed != may_widen(metadata)) allow_widening(change, is_allowed);
  const WidenBy way = spares_readers && !is_allowed ? WidenBy::rewrite : given.widen_by.get();
  const WriteRules rules{merges_schema(options) || is_made_now, is_allowed || way == WidenBy::rewrite};
  WIDEN_ASSIGN(const WritePlan plan, plan_append(metadata.schema, rows, rules));
  const Schema before = metadata.schema;
  WIDEN_TRY(change_schema(change, plan, way));
  if (lets_tables_evolve(options)) count_nulls_of_new_columns(change, before);
  if (!table_options(options).partition_by) return {};
  const std::vector<std::string> wanted = as_in_schema(metadata.schema, *table_options(options).partition_by);
  if (is_made_now) metadata.partition_columns = wanted;
  if (metadata.partition_columns == wanted) return {};
  return usage_error(errors::delta_metadata_mismatch,
                     "The table is partitioned by " + cited(join_text(metadata.partition_columns, ",")),
                     "Leave out partitionBy");
}

}}}  // namespace widen
