#include "sql/maintain.hpp"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "delta/dropping.hpp"
#include "delta/load_records.hpp"
#include "delta/protocol.hpp"
#include "delta/schema_change.hpp"
#include "delta/table.hpp"
#include "delta/upkeep.hpp"
#include "delta/vacuum.hpp"
#include "io/recipe_json.hpp"
#include "read/schema_store.hpp"
#include "widen/detail/convert/own_columns.hpp"
#include "widen/detail/rules/schema_step.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

using TextRows = std::vector<std::vector<std::optional<std::string>>>;

Answer describe(const Schema& schema) {
  TextRows rows;
  for (const Field& field : schema.fields) {
    const auto comment = field.metadata.find("comment");
    rows.push_back({field.name, to_ddl(field.type),
                    comment == field.metadata.end() ? std::nullopt : std::optional(json_text_value(comment->second))});
  }
  return text_rows({"col_name", "data_type", "comment"}, rows);
}

Answer show_properties(const Properties& properties) {
  TextRows rows;
  for (const auto& [key, value] : properties) rows.push_back({key == pending_widening_key ? widening_key : key, value});
  return text_rows({"key", "value"}, rows);
}

Answer vacuum_table(const SqlContext& context, const TableStatement& statement, DeltaTable& table) {
  WIDEN_TRY(table.check_writable());
  const std::chrono::milliseconds least = log_of(table).snapshot().retention();
  const std::chrono::milliseconds kept =
      statement.retained_hours ? std::chrono::hours(*statement.retained_hours) : least;
  if (kept < least && table_options(context.options()).checks_retention) {
    return input_error(errors::delta_vacuum_retention_period_too_short,
                       "A shorter time than the table's could delete files that a reader or a writer is using",
                       "If none is, SET spark.databricks.delta.retentionDurationCheck.enabled = false");
  }
  const std::int64_t before_millis = now_micros() / 1000 - kept.count();
  WIDEN_ASSIGN(const std::vector<std::string> paths, statement.is_dry_run
                                                         ? files_to_vacuum(log_of(table), before_millis)
                                                         : vacuum(log_of(table), before_millis, table.on_notice));
  TextRows rows;
  for (const std::string& path : paths) rows.push_back({path});
  return text_rows({"path"}, rows);
}

Answer restore_table(const SqlContext& context, DeltaTable& table, std::int64_t version) {
  const Schema before = table.schema();
  WIDEN_ASSIGN(const FileChanges done, table.restore(version));
  context.tell_changes(before, table.schema());
  return counts({{"num_of_files_after_restore", log_of(table).snapshot().files.size()},
                 {"num_removed_files", done.removed},
                 {"num_restored_files", done.added}});
}

/// Saves now the schema that the loader's next batch would start from.
Status sync_metadata(const SqlContext& context, const DeltaTable& table) {
  const DeltaLog& log = log_of(table);
  const SchemaStore store(own_schema_location(log.root), context.options(), context.libraries());
  while (true) {
    WIDEN_ASSIGN(const std::optional<SchemaVersion> stored, store.latest());
    if (!stored) break;
    Schema columns{data_fields(table.schema(), {})};
    std::erase_if(columns.fields, [&](const Field& column) {
      return column.name == metadata_column && find_field(stored->schema.fields, column.name) == nullptr;
    });
    SchemaVersion next{stored->number + 1, followed(stored->schema, columns), {}, stored->recipe};
    forget_what_retype_left(next.schema);
    if (next.schema == stored->schema) return {};
    for (const Change& change : diff(stored->schema, next.schema)) next.changes.push_back(change.to_string());
    WIDEN_ASSIGN(const bool is_saved, store.save(next));
    if (is_saved) context.tell_changes(stored->schema, next.schema);
    if (is_saved) return {};
  }
  if (context.request.read.on_notice)
    context.request.read.on_notice(
        "the table holds no schema of a loader. One that is kept elsewhere follows the table at its next batch");
  return {};
}

}  // namespace

Answer run_on_table(const SqlContext& context, const TableStatement& statement) {
  using Action = TableStatement::Action;
  Result<DeltaTable> table = context.open(statement.table);
  WIDEN_ASSIGN(const bool was_dropped,
               statement.kind == Action::drop ? context.finish_drop_of(statement.table, table) : false);
  if (was_dropped) return answer_of({});
  WIDEN_TRY(table);
  if (table->version() < 0)
    return answer_of(statement.may_be_absent ? Status() : SqlContext::not_found(log_of(*table)));
  switch (statement.kind) {
    case Action::describe:
      return describe(table->schema());
    case Action::show_properties:
      return show_properties(log_of(*table).snapshot().metadata.properties);
    case Action::vacuum:
      return vacuum_table(context, statement, *table);
    case Action::history: {
      Result<Rows> rows = table->describe_history(statement.number);
      return rows ? Answer(*std::move(rows)) : rows.error();
    }
    case Action::restore:
      return restore_table(context, *table, static_cast<std::int64_t>(statement.number));
    case Action::optimize: {
      const Result<FileChanges> done = table->optimize();
      return done ? counts({{"num_removed_files", done->removed}, {"num_added_files", done->added}}) : done.error();
    }
    case Action::sync_metadata:
      return answer_of(sync_metadata(context, *table));
    case Action::drop:
      WIDEN_TRY(table->check_writable());
      return answer_of(drop_table(log_of(*table)));
    case Action::drop_widening:
      WIDEN_TRY(table->rewrite());
      return answer_of({});
    case Action::purge:
      return answer_of(transact(*table, "REORG", [](Transaction& change) -> Status {
        WIDEN_TRY(rewrite_old_files(change, true));
        return {};
      }));
    default:
      return answer_of(transact(*table, "TRUNCATE", [](Transaction& change) {
        forget_copies(change);
        return change.remove_all();
      }));
  }
}

}}}  // namespace widen
