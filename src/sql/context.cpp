#include "sql/context.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>

#include "delta/dropping.hpp"
#include "delta/schema_change.hpp"
#include "delta/table.hpp"
#include "io/locations.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/rules/assign.hpp"
#include "widen/detail/rules/computed_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Answer answer_of(const Status& status) { return status ? Answer(std::nullopt) : status.error(); }

Answer counts(const std::vector<std::pair<const char*, std::uint64_t>>& named) {
  Schema schema;
  Array row(TypeId::structure, {});
  for (const auto& [name, count] : named) {
    schema.fields.push_back({name, int64});
    row.children.emplace_back(int64).append_units(count);
  }
  row.validity.append_ones(1);
  return std::optional(rows_of(std::move(schema), std::move(row)));
}

Answer text_rows(const std::vector<std::string>& names,
                 const std::vector<std::vector<std::optional<std::string>>>& rows) {
  Schema schema;
  for (const std::string& name : names) schema.fields.push_back({name, string});
  Array columns(TypeId::structure, schema.fields);
  columns.validity.append_ones(rows.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < names.size(); ++i)
      columns.children[i].append_text(spell_out(row[i].value_or(""), false), row[i].has_value());
  }
  return std::optional(rows_of(std::move(schema), std::move(columns)));
}

Rows assigned_rows(Rows rows, std::vector<Assignment> assignments, Schema table, std::uint64_t& count, Options options,
                   const char* overflow) {
  std::erase_if(table.fields, [&](const Field& column) {
    return has_default(column) && std::none_of(assignments.begin(), assignments.end(), [&](const Assignment& one) {
             return fold_case(one.column[0]) == fold_case(column.name);
           });
  });
  return {table,
          [next = std::move(rows.next), assignments = std::move(assignments), &count, overflow,
           schema = std::make_shared<const Schema>(table),
           caster = std::make_shared<Caster>(CastPolicy{.assigns = true},
                                             std::move(options))]() -> Result<std::optional<RecordBatch>> {
            Result<std::optional<RecordBatch>> batch = next();
            if (!batch || !*batch) return batch;
            WIDEN_ASSIGN(Array columns, assign(assignments, **batch, *schema, *caster, overflow));
            count += columns.size();
            return std::optional(RecordBatch{schema, {}, {}, std::move(columns)});
          }};
}

void SqlContext::warn(const std::string& text) const {
  if (request.on_warning) request.on_warning(text);
}

Result<std::string> SqlContext::location_of(const TableName& name) const {
  if (name.parts.empty()) return name.path;
  if (request.warehouse.empty()) {
    return usage_error(errors::table_or_view_not_found, "The name " + path_text(name.parts) + " needs a warehouse",
                       "Give --warehouse DIR, or write the table as delta.`/its/path`");
  }
  std::string location = is_in_store(request.warehouse) ? without_last_slash(request.warehouse) : request.warehouse;
  // No name can lead out of the warehouse, or into a table's own folders.
  for (const std::string& part : name.parts)
    location += "/" + percent_encoded(fold_case(part), part.starts_with('_') ? "-" : "_-");
  return location;
}

Result<DeltaTable> SqlContext::open(const TableName& name) const {
  WIDEN_ASSIGN(const std::string location, location_of(name));
  Result<DeltaTable> table = DeltaTable::open(location, options(), libraries());
  if (table) table->on_notice = request.on_warning ? request.on_warning : request.read.on_notice;
  return table;
}

Error SqlContext::not_found(const DeltaLog& log, const char* error_class) {
  return input_error(error_class, "There is no Delta table here", "Check the name, or CREATE TABLE first", log.root);
}

Result<bool> SqlContext::finish_drop_of(const TableName& name, const Result<DeltaTable>& opened) const {
  if (opened ? opened->version() >= 0 : opened.error().error_class != errors::delta_table_being_dropped) return false;
  const std::string root = canonical_location(*location_of(name));
  WIDEN_ASSIGN(const std::shared_ptr<Storage> storage, storage_for(root, options(), libraries()));
  return finish_drop(*storage, root);
}

Result<DeltaTable> SqlContext::open_existing(const TableName& name) const {
  Result<DeltaTable> table = open(name);
  if (table && table->version() < 0) return not_found(log_of(*table));
  return table;
}

void SqlContext::tell_changes(const Schema& before, const Schema& after) const {
  if (!request.read.on_change) return;
  for (const Change& made : diff(before, after)) request.read.on_change(made);
}

Status SqlContext::change_table(DeltaTable& table, const std::string& operation,
                                const std::function<Status(Transaction&)>& change) const {
  Schema before;
  Schema after;
  Status done = transact(table, operation, [&](Transaction& transaction) -> Status {
    WIDEN_TRY(notice_foreign_values(transaction));
    before = transaction.metadata.schema;
    WIDEN_TRY(change(transaction));
    after = transaction.metadata.schema;
    return {};
  });
  if (done) tell_changes(before, after);
  return done;
}

Status SqlContext::change_existing(const TableName& name, const std::string& operation,
                                   const std::function<Status(Transaction&)>& change) const {
  WIDEN_ASSIGN(DeltaTable table, open(name));
  return change_table(table, operation, [&](Transaction& transaction) {
    return transaction.is_new() ? not_found(transaction.log) : change(transaction);
  });
}

QueryRules SqlContext::query_rules(bool writes) const { return {.writes = writes, .warn = request.on_warning}; }

WriteRules SqlContext::rules_for(const Metadata& metadata, bool evolves) const {
  return {evolves || merges_schema(options()),
          may_widen(metadata) || table_options(options()).widen_by == WidenBy::rewrite, true};
}

}}}  // namespace widen
