#include "sql/define.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "delta/constraints.hpp"
#include "delta/load_records.hpp"
#include "delta/properties.hpp"
#include "delta/protocol.hpp"
#include "delta/schema_change.hpp"
#include "delta/table.hpp"
#include "sql/relations.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Status add_check(Metadata& metadata, const std::string& name, const std::string& condition) {
  if (metadata.properties.emplace(std::string(constraint_prefix) + fold_case(name), condition).second) return {};
  return input_error(errors::delta_constraint_already_exists, "There is a constraint " + cited(name), "Drop it first");
}

Status define_table(const SqlContext& context, const CreateStatement& create, const std::vector<Relation>& relations,
                    Transaction& change) {
  WIDEN_ASSIGN(const Rows rows, create.query ? run_query(context, *create.query, relations, &change)
                                             : Rows{create.schema, source_of({})});
  WIDEN_TRY(change.remove_all());
  forget_copies(change);
  Metadata& metadata = change.metadata;
  if (metadata.id.empty()) metadata.id = random_uuid();
  metadata.description = create.comment;
  // Column mapping cannot be turned off, and its ids are never given twice.
  std::erase_if(metadata.properties,
                [](const auto& entry) { return !entry.first.starts_with("delta.columnMapping."); });
  for (const auto& [name, condition] : create.checks) WIDEN_TRY(add_check(metadata, name, condition));
  WIDEN_TRY(replace_schema(change, rows.schema, create.partition_columns));
  for (const auto& [key, value] : create.properties) WIDEN_TRY(set_property(change, key, value));
  return create.query ? change.write(rows) : Status();
}

class Alteration {
 public:
  Alteration(const SqlContext& context, Transaction& change)
      : context_(context), change_(change), metadata_(change.metadata) {}

  Status run(const std::vector<AlterStep>& steps) {
    for (const AlterStep& step : steps) WIDEN_TRY(apply(step));
    WIDEN_TRY(Layout::of(metadata_));
    // Once, at the end, since it may write the old files again.
    WIDEN_TRY(change_schema(change_, {metadata_.schema, changes_}, table_options(context_.options()).widen_by));
    if (has_lost_a_name_) WIDEN_TRY(check_conditions_resolve());
    if (!is_stricter_) return {};
    WIDEN_ASSIGN(const Rows rows, DataFileReader::open(change_.log, metadata_, change_.log.snapshot().live_files()));
    change_.mark_read();
    return check_constraints(metadata_, rows.next, context_.libraries());
  }

 private:
  using Action = AlterStep::Action;

  Status apply(const AlterStep& step) {
    const Schema& schema = metadata_.schema;
    switch (step.kind) {
      case Action::add:
        return take(plan_add_column(schema, step.path, step.column, step.position));
      case Action::move:
        return take(plan_move_column(schema, step.path, step.position));
      case Action::retype:
        return take(plan_change_type(schema, step.path, step.column.type, context_.rules_for(metadata_, true)));
      case Action::drop:
      case Action::rename:
        return drop_or_rename(step);
      case Action::set_property:
        return set_property(change_, step.path[0], step.text);
      case Action::unset_property:
        return set_property(change_, step.path[0], std::nullopt);
      case Action::add_check:
      case Action::drop_check:
        return change_check(step);
      default:
        return change_column(step);
    }
  }

  Status take(Result<WritePlan> plan) {
    WIDEN_TRY(plan);
    if (std::any_of(metadata_.schema.fields.begin(), metadata_.schema.fields.end(), is_undecided)) change_.mark_read();
    metadata_.schema = std::move(plan->schema);
    changes_.insert(changes_.end(), plan->changes.begin(), plan->changes.end());
    return {};
  }

  Status drop_or_rename(const AlterStep& step) {
    const bool drops = step.kind == Action::drop;
    Path path = step.path;
    if (find_path(metadata_.schema.fields, path) == nullptr && step.may_be_absent) return {};
    if (!maps_columns(metadata_)) {
      return input_error(drops ? errors::delta_unsupported_drop_column : errors::delta_unsupported_rename_column,
                         "The table's files know its columns by their names",
                         "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name') first");
    }
    for (std::string& partition : metadata_.partition_columns) {
      if (fold_case(partition) != fold_case(path[0]) || path.size() != 1) continue;
      if (drops)
        return input_error(errors::delta_unsupported_drop_partition_column, "The table is partitioned by it", "");
      partition = step.text;
    }
    has_lost_a_name_ = true;
    return take(drops ? plan_drop_column(metadata_.schema, path)
                      : plan_rename_column(metadata_.schema, path, step.text));
  }

  Status check_conditions_resolve() const {
    Status status = check_constraints(metadata_, source_of({}), context_.libraries());
    if (status || status.error().kind != ErrorKind::bad_input) return status;
    return input_error(errors::delta_constraint_dependent_column_change,
                       "A constraint needs the column (" + status.error().message + ")", "Drop the constraint first");
  }

  Status change_check(const AlterStep& step) {
    const std::string key = std::string(constraint_prefix) + fold_case(step.path[0]);
    if (step.kind == Action::drop_check) {
      if (metadata_.properties.erase(key) != 0 || step.may_be_absent) return {};
      return input_error(errors::delta_constraint_does_not_exist, "There is no constraint " + cited(step.path[0]),
                         "SHOW TBLPROPERTIES lists them");
    }
    is_stricter_ = true;
    return add_check(metadata_, step.path[0], step.text);
  }

  Status change_column(const AlterStep& step) {
    Path path = step.path;
    WIDEN_TRY(siblings_of(metadata_.schema, path));
    WIDEN_ASSIGN(Field* const column, column_at(metadata_.schema, path));
    if (step.kind == Action::comment) column->metadata["comment"] = json_string(step.text);
    if (step.kind == Action::allow_nulls || step.kind == Action::forbid_nulls)
      column->nullable = step.kind == Action::allow_nulls;
    if (step.kind == Action::set_default && (path.size() != 1 || is_generated(*column) || is_identity(*column)))
      return input_error(errors::delta_unsupported_alter_table_change_col_op,
                         path_text(path) + " cannot have a default",
                         "Give one only to a column that is not generated, and is no field of a struct");
    if (step.kind == Action::set_default) column->metadata[default_key] = json_string(step.text);
    if (step.kind == Action::drop_default) column->metadata.erase(default_key);
    is_stricter_ = is_stricter_ || step.kind == Action::forbid_nulls;
    return {};
  }

  const SqlContext& context_;
  Transaction& change_;
  Metadata& metadata_;
  std::vector<Change> changes_;
  bool is_stricter_ = false;
  bool has_lost_a_name_ = false;
};

}  // namespace

Status run_create(const SqlContext& context, const CreateStatement& create, const std::vector<Relation>& relations) {
  Result<DeltaTable> table = context.open(create.table);
  WIDEN_ASSIGN(const bool was_dropped, table || create.replaces ? context.finish_drop_of(create.table, table) : false);
  if (was_dropped) table = context.open(create.table);
  WIDEN_TRY(table);
  if (table->version() >= 0 && create.may_exist) return {};
  return transact(*table, create.replaces ? "CREATE OR REPLACE TABLE" : "CREATE TABLE",
                  [&](Transaction& change) -> Status {
                    if (change.is_new() || create.replaces) return define_table(context, create, relations, change);
                    if (create.may_exist) return {};
                    return input_error(errors::table_or_view_already_exists, "There is a table already",
                                       "Add OR REPLACE or IF NOT EXISTS", change.log.root);
                  });
}

Status run_alter(const SqlContext& context, const AlterStatement& alter) {
  return context.change_existing(alter.table, "ALTER TABLE",
                                 [&](Transaction& change) { return Alteration(context, change).run(alter.steps); });
}

}}}  // namespace widen
