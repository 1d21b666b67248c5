// Rows in Arrow's layout, and their way out and in through Arrow's C Data and C Stream interfaces.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/result.hpp"
#include "widen/columns/arrow_abi.hpp"
#include "widen/columns/column_view.hpp"
#include "widen/columns/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Some rows, and the account of how they were made.
struct RecordBatch {
  std::shared_ptr<const Schema> schema;  ///< With the rescue column, last.
  Summary summary;
  std::vector<RescuedValue> rescued;
  detail::Array arrays;  ///< This is widen's own. Read the values with `column` or `export_columns`.

  std::size_t rows() const { return arrays.size(); }

  /// The name matches in any letter case. The view holds for as long as the batch has its columns.
  Result<ColumnView> column(std::string_view name) const { return view().field(name); }
  Result<ColumnView> column(std::size_t position) const { return view().field(position); }

 private:
  ColumnView view() const { return detail::view_of(schema.get(), arrays); }
};

/// Gives the next batch, or none at the end.
using BatchSource = std::function<Result<std::optional<RecordBatch>>()>;

/// Rows under one schema.
struct Rows {
  Schema schema;
  BatchSource next;
};

/// One batch as Rows, such as `DeltaTable::append` takes.
WIDEN_API Rows rows_of(RecordBatch batch);

/// Calls `consume(RecordBatch&)`, which returns a Status, up to the end or the first error.
template <class Consume>
Status for_each_batch(const BatchSource& next, Consume consume) {
  while (true) {
    WIDEN_ASSIGN(std::optional<RecordBatch> batch, next());
    if (!batch) return {};
    WIDEN_TRY(consume(*batch));
  }
}

/// As a struct. A NUL in a name is spelled `\u0000`, since a C string would end there.
WIDEN_API void export_schema(const Schema& schema, ArrowSchema* out);

/// Gives the columns away as a struct array, without a copy. The batch keeps its schema, summary and rescued values.
WIDEN_API void export_columns(RecordBatch& batch, ArrowArray* out);

/// A stream has one schema, which every batch must have.
WIDEN_API void export_stream(Schema schema, BatchSource next, ArrowArrayStream* out);

/// Of a struct. Each type becomes the nearest of Spark's that changes no value. Unions and intervals are refused.
WIDEN_API Result<Schema> import_schema(const ArrowSchema* schema);

/// Copies a struct array; the caller still releases both structures. Where a value is not one of its column's type, the
/// batch's own schema has another type there: BINARY for text that is not UTF-8, and STRING for a timestamp with
/// nanoseconds or a decimal past its precision. `cast` then rescues just those values.
WIDEN_API Result<RecordBatch> import_columns(const ArrowSchema* schema, const ArrowArray* columns);

/// The same for each batch of a stream, which it takes over and releases, also after an error.
WIDEN_API Result<Rows> import_stream(ArrowArrayStream* stream);

namespace detail {

/// A structure of Arrow's C interfaces that is released at the end of its scope, unless it was before.
template <class Struct>
struct Released {
  Released() = default;
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    if (value.release != nullptr) value.release(&value);
  }

  Struct value{};
};

WIDEN_API void export_array(Array array, ArrowArray& out);

/// For a consumer that was told the schema in advance, and would read other types as these.
WIDEN_API Status check_types(const RecordBatch& batch, const Schema& schema);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/columns/arrow_export.hpp"
#include "widen/columns/arrow_import.hpp"
#endif
