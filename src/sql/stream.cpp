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
#include "sql/rescue_guard.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/infer/field_index.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The query's rows are committed with the batch's number, so they too arrive exactly once.
class SelectingSink final : public TableSink {
 public:
  SelectingSink(const SqlContext& context, const Query& query, DeltaTable table, std::string hidden_column,
                const Options& reading)
      : context_(context),
        query_(query),
        table_(std::move(table)),
        hidden_column_(std::move(hidden_column)),
        rescue_column_(rescue_column(reading)),
        corrupt_column_(reading.corrupt_record_column) {}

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
  Result<Rows> select(Result<Rows> rows) const {
    if (!rows || rows->schema.fields.empty()) return rows;
    QueryRules rules = context_.query_rules(true);
    rules.place = QueryPlace::stream;
    Result<Rows> selected =
        run_query(context_.libraries(), with_rescue_guard(query_, rows->schema, rescue_column_, corrupt_column_),
                  {{rows->schema, [all = *rows] { return all; }, 0, {}, hidden_column_}}, rules);
    WIDEN_TRY(selected);
    // A column that has no type yet must still be free to get one.

    for (Field& column : selected->schema.fields) {
      const Field* const source = find_field(rows->schema.fields, column.name);
      const auto is_it = [&](const Expression& item) {
        return item.kind == Expression::Is::star || (item.kind == Expression::Is::name && item.aliases.empty() &&
                                                     fold_case(item.names.back()) == fold_case(column.name));
      };
      if (source != nullptr && is_undecided(*source) && column.type == string &&
          std::any_of(query_.items.begin(), query_.items.end(), is_it))
        column.metadata[undecided_key] = "true";
    }
    return selected;
  }

  const SqlContext& context_;
  const Query& query_;
  DeltaTable table_;
  std::string hidden_column_;
  std::string rescue_column_;
  std::string corrupt_column_;
};

}  // namespace

Status refresh_stream(const SqlContext& context, const StreamStatement& statement) {
  WIDEN_ASSIGN(ReadRequest read, read_files_request(context, statement.files.options, true));
  WIDEN_ASSIGN(const std::string table, context.location_of(statement.table));

  const bool hides_metadata = statement.query && statement.files.offers_metadata && !read.options.include_metadata;
  if (hides_metadata) read.options.include_metadata.set(true, Origin::preset);
  // The files' schema is not the table's then, so it is kept where MSCK REPAIR does not make it follow the table.
  if (statement.query && file_options(read.options).schema_location.empty() &&
      keeps_schema_in_table(table, read.options))
    adapter_options(read.options).files.schema_location = without_last_slash(table) + "/_widen/source_schema";
  const Options reading = read.options;
  const auto sink_for = [&](DeltaTable delta) -> std::shared_ptr<TableSink> {
    if (!statement.query) return std::make_shared<DeltaTable>(std::move(delta));
    return std::make_shared<SelectingSink>(context, *statement.query, std::move(delta),
                                           hides_metadata ? metadata_column : "", reading);
  };
  WIDEN_ASSIGN(Loader loader,
               Loader::open(statement.files.name.path, table,
                            {std::move(read), context.request.on_batch, context.request.on_warning}, sink_for));
  return loader.run_once();
}

}}}  // namespace widen
