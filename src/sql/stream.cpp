#include "sql/stream.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "delta/protocol.hpp"
#include "io/locations.hpp"
#include "loader/loader.hpp"
#include "read/output_limits.hpp"
#include "sql/relations.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/infer/field_index.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The query's rows are committed with the batch's number, so they too arrive exactly once.
class SelectingSink final : public TableSink {
 public:
  SelectingSink(const SqlContext& context, const StreamStatement& statement, std::vector<QueryInput> functions,
                DeltaTable table, std::string hidden_column, std::string rescue_column)
      : context_(context),
        statement_(statement),
        functions_(std::move(functions)),
        table_(std::move(table)),
        hidden_column_(std::move(hidden_column)),
        rescue_column_(std::move(rescue_column)) {}

  Result<std::int64_t> last_batch(const std::string& loader) override { return table_.last_batch(loader); }
  LoadHistory history(const std::string& loader) const override { return table_.history(loader); }
  OutputLimits limits() const override {
    OutputLimits limits = arrow_limits();
    limits.feed = table_.limits().feed;
    return limits;
  }

  Status append(const RowsFor& rows_for, const BatchId& batch) override {
    // The table has the query's columns, so those of the files follow the schema location alone.
    return table_.append([&](const Schema& /*columns*/) { return select(rows_for({})); }, batch);
  }

 private:
  Result<Rows> query(const Rows& rows) const {
    std::vector<QueryInput> inputs = functions_;
    inputs.push_back({rows.schema, [rows] { return rows; }, 0, {}, {}, hidden_column_});
    return run_query(context_.libraries(), statement_.query, std::move(inputs));
  }

  Result<Rows> select(Result<Rows> rows) const {
    if (!rows || rows->schema.fields.empty()) return rows;
    // Only an aggregate makes a row of none.
    WIDEN_ASSIGN(const Rows of_none, query({rows->schema, source_of({})}));
    WIDEN_ASSIGN(const std::optional<RecordBatch> aggregate, of_none.next());
    if (aggregate)
      return usage_error(errors::unsupported_feature, "widen does not support an aggregate in a streaming table",
                         "Select the rows here, and aggregate in a query of the table");
    if (find_field(of_none.schema.fields, rescue_column_) == nullptr) warn_of_rescued_values(*rows);
    Result<Rows> selected = query(*rows);
    WIDEN_TRY(selected);
    // A column that has no type yet must still be free to get one.
    const std::vector<std::string>& plain = statement_.plain_columns;
    for (Field& column : selected->schema.fields) {
      const Field* const source = find_field(rows->schema.fields, column.name);
      const auto is_it = [&](const std::string& name) { return fold_case(name) == fold_case(column.name); };
      if (source != nullptr && is_undecided(*source) && column.type == string &&
          (statement_.has_star || std::any_of(plain.begin(), plain.end(), is_it)))
        column.metadata[undecided_key] = "true";
    }
    return selected;
  }

  void warn_of_rescued_values(Rows& rows) const {
    rows.next = [this, next = std::move(rows.next), was_told = std::make_shared<bool>(false)] {
      Result<std::optional<RecordBatch>> batch = next();
      if (batch && *batch && (*batch)->summary.rescued != 0 && !std::exchange(*was_told, true))
        context_.warn("some values fit no column, and the table does not get them, since the SELECT list lacks " +
                      printable(rescue_column_));
      return batch;
    };
  }

  const SqlContext& context_;
  const StreamStatement& statement_;
  std::vector<QueryInput> functions_;
  DeltaTable table_;
  std::string hidden_column_;
  std::string rescue_column_;
};

}  // namespace

Status refresh_stream(const SqlContext& context, const StreamStatement& statement,
                      const std::vector<Relation>& relations) {
  WIDEN_ASSIGN(ReadRequest read, read_files_request(context, statement.files.options, true));
  WIDEN_ASSIGN(const std::string table, context.location_of(statement.table));
  WIDEN_ASSIGN(const std::vector<QueryInput> functions, open_relations(context, relations));
  const bool hides_metadata =
      !statement.query.empty() && statement.files.offers_metadata && !read.options.include_metadata;
  if (hides_metadata) read.options.include_metadata.set(true, Origin::preset);
  // The files' schema is not the table's then, so it is kept where MSCK REPAIR does not make it follow the table.
  if (!statement.query.empty() && file_options(read.options).schema_location.empty() &&
      keeps_schema_in_table(table, read.options))
    adapter_options(read.options).files.schema_location = without_last_slash(table) + "/_widen/source_schema";
  const std::string rescue = rescue_column(read.options);
  const auto sink_for = [&](DeltaTable delta) -> std::shared_ptr<TableSink> {
    if (statement.query.empty()) return std::make_shared<DeltaTable>(std::move(delta));
    return std::make_shared<SelectingSink>(context, statement, functions, std::move(delta),
                                           hides_metadata ? metadata_column : "", rescue);
  };
  WIDEN_ASSIGN(Loader loader,
               Loader::open(statement.files.name.path, table,
                            {std::move(read), context.request.on_batch, context.request.on_warning}, sink_for));
  return loader.run_once();
}

}}}  // namespace widen
