#include "sql/insert.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "delta/schema_change.hpp"
#include "sql/relations.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A batch for each row, in the row's own types: one type for each column could round a value that the table's holds.
class ValueRows {
 public:
  /// `columns` has the table's column for each position, as far as it has one.
  static Result<Rows> evaluate(const std::vector<Expressions>& rows, const std::vector<const Field*>& columns,
                               const std::function<Result<Rows>(const Query&)>& run) {
    constexpr std::size_t values_per_query = 1000;
    ValueRows values(rows[0].size());
    Expressions list;
    for (const Expressions& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        const bool is_default = row[i].kind == Expression::Is::column_default;
        WIDEN_ASSIGN(Expression value, !is_default                                   ? row[i]
                                       : i < columns.size() && columns[i] != nullptr ? default_of(*columns[i])
                                                                                     : Expression());
        // No value can name this alias, so none can mean the one before it.
        list.push_back(aliased(std::move(value), std::string(1, '\0') + std::to_string(list.size())));
      }
      if (list.size() < values_per_query && &row != &rows.back()) continue;
      WIDEN_ASSIGN(const Rows one, run(select_of(std::exchange(list, {}), {})));
      WIDEN_TRY(for_each_batch(one.next, [&](RecordBatch& batch) { return values.split(batch); }));
    }
    if (values.batches_.size() != rows.size()) return not_one_value();
    return Rows{values.common_, source_of(std::move(values.batches_))};
  }

 private:
  explicit ValueRows(std::size_t width) {
    while (common_.fields.size() < width)
      common_.fields.push_back({"col" + std::to_string(common_.fields.size() + 1), {}});
  }

  static Error not_one_value() {
    return usage_error(errors::invalid_inline_table, "An item of VALUES does not give one value",
                       "Use INSERT with a query");
  }

  Status split(RecordBatch& wide) {
    if (wide.rows() != 1 || wide.schema->fields.size() % common_.fields.size() != 0) return not_one_value();
    for (std::size_t at = 0; at < wide.schema->fields.size();) {
      Schema own;
      Array row(TypeId::structure, {});
      row.validity.append_ones(1);
      for (Field& common : common_.fields) {
        Array& value = row.children.emplace_back(std::move(wide.arrays.children[at]));
        const Type& type = wide.schema->fields[at++].type;
        own.fields.push_back({common.name, type});
        // Where the types have no join the first one makes the plan, and each value is still cast by itself.
        const Merged both = value.validity[0] ? merge({{common}}, {{own.fields.back()}}) : Merged{{{common}}, {}, {}};
        if (both) common = both.schema.fields[0];
      }
      batches_.push_back({std::make_shared<const Schema>(std::move(own)), {}, {}, std::move(row)});
    }
    return {};
  }

  Schema common_;
  std::vector<RecordBatch> batches_;
};

/// Joins small batches, which would each cost the writer and the constraints as much as a large one.
Rows gathered(Rows rows) {
  return {rows.schema,
          [schema = std::make_shared<const Schema>(rows.schema),
           next = std::move(rows.next)]() -> Result<std::optional<RecordBatch>> {
            constexpr std::size_t enough_rows = 1000;
            std::optional<RecordBatch> all;
            constexpr std::size_t enough_bytes = std::size_t{16} << 20U;
            while (!all || (all->rows() < enough_rows && all->arrays.bytes() < enough_bytes)) {
              WIDEN_ASSIGN(std::optional<RecordBatch> batch, next());
              if (!batch) break;
              if (all) all->arrays.append_rows(batch->arrays, 0, batch->rows());
              if (!all) all = std::move(batch);
            }
            return all;
          }};
}

}  // namespace

Answer run_insert(const SqlContext& context, const InsertStatement& insert, const std::vector<Relation>& relations) {
  std::uint64_t count = 0;
  const Status done = context.change_existing(insert.table, "WRITE", [&](Transaction& change) -> Status {
    count = 0;
    change.info.parameters["mode"] = insert.overwrites ? "Overwrite" : "Append";
    WIDEN_ASSIGN(const std::vector<QueryInput> inputs, open_relations(context, relations, &change));
    const QueryRules rules = context.query_rules(true);
    const auto run = [&](const Query& query) { return run_query(context.libraries(), query, inputs, rules); };
    const std::vector<Field>& fields = change.metadata.schema.fields;
    std::vector<const Field*> columns;
    for (const std::string& name : insert.match.columns.empty() ? names_of(fields) : insert.match.columns)
      columns.push_back(find_field(fields, name));
    WIDEN_ASSIGN(Rows rows,
                 insert.values.empty() ? run(insert.query) : ValueRows::evaluate(insert.values, columns, run));
    if (insert.overwrites) WIDEN_TRY(change.remove_all());
    const bool replaces_schema = insert.overwrites && table_options(context.options()).overwrite_schema;
    if (replaces_schema) {
      Schema own = rows.schema;
      for (std::size_t i = 0; i < std::min(own.fields.size(), insert.match.columns.size()); ++i)
        own.fields[i].name = insert.match.columns[i];
      WIDEN_TRY(replace_schema(change, adopted(own), {}));
    }
    WIDEN_ASSIGN(const WritePlan plan, plan_insert(change.metadata.schema, rows.schema, insert.match,
                                                   context.rules_for(change.metadata, insert.evolves)));
    WIDEN_TRY(change_schema(change, plan, table_options(context.options()).widen_by));
    return change.write(gathered(assigned_rows(std::move(rows), plan.assignments, change.metadata.schema, count)));
  });
  WIDEN_TRY(done);
  return counts({{"num_affected_rows", count}, {"num_inserted_rows", count}});
}

}}}  // namespace widen
