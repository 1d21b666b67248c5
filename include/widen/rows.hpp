// Rows in Arrow's layout, and their ways out and in: as JSON Lines, and through Arrow's C interfaces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/column_view.hpp"
#include "widen/detail/columns/arrow_abi.h"
#include "widen/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Holds some typed rows, and the account of how they were made.
struct RecordBatch {
  std::shared_ptr<const Schema> schema;  ///< The rescue column is its last.
  Summary summary;
  std::vector<RescuedValue> rescued;
  detail::Array arrays;  ///< This is widen's own. Read the values with `column` or `export_columns`.

  std::size_t rows() const { return arrays.size(); }

  /// Gives a view of a column. A name matches in any letter case. The view holds for as long as the batch has its
  /// columns.
  Result<ColumnView> column(std::string_view name) const { return view().field(name); }
  Result<ColumnView> column(std::size_t position) const { return view().field(position); }

 private:
  ColumnView view() const { return detail::view_of(schema.get(), arrays); }
};

/// Stands for a stream of batches under one schema.
struct Rows {
  /// Gives the next batch, or none at the end.
  using Next = std::function<Result<std::optional<RecordBatch>>()>;

  Schema schema;
  Next next;
};

/// Makes Rows of one batch, such as `DeltaTable::append` takes.
WIDEN_API Rows rows_of(RecordBatch batch);

/// Calls `consume(RecordBatch&)`, which returns a Status, up to the end or the first error.
template <class Consume>
Status for_each_batch(const Rows::Next& next, Consume consume) {
  while (true) {
    WIDEN_ASSIGN(std::optional<RecordBatch> batch, next());
    if (!batch) return {};
    WIDEN_TRY(consume(*batch));
  }
}

/// Exports a schema as an Arrow struct. A NUL in a name is spelled `\u0000`, since a C string would end there.
WIDEN_API void export_schema(const Schema& schema, ArrowSchema* out);

/// Gives the columns away as a struct array, without a copy. The batch keeps its schema, summary and rescued values.
WIDEN_API void export_columns(RecordBatch& batch, ArrowArray* out);

/// Hands batches to any engine that takes an Arrow C stream. Every batch must have this schema.
WIDEN_API void export_stream(Schema schema, Rows::Next next, ArrowArrayStream* out);

namespace detail {

/// Imports the type of a struct. Each type becomes the nearest of Spark's that changes no value. Unions and intervals
/// are refused.
WIDEN_API Result<Schema> import_schema(const ArrowSchema* schema);

}  // namespace detail

/// Copies a struct array, and leaves both structures for the caller to release. Each type becomes the nearest of
/// Spark's that changes no value, and unions and intervals are refused. Where a value is not one of its column's type,
/// the batch's own schema has another type there: BINARY for text that is not UTF-8, and STRING for a timestamp with
/// nanoseconds or a decimal past its precision. `cast` then rescues just those values.
WIDEN_API Result<RecordBatch> import_columns(const ArrowSchema* schema, const ArrowArray* columns);

/// Copies each batch of a stream as `import_columns` does. It takes the stream over and releases it, also after an
/// error.
WIDEN_API Result<Rows> import_stream(ArrowArrayStream* stream);

namespace detail {

WIDEN_API void export_array(Array array, ArrowArray& out);

/// Refuses a batch of other types, for a consumer that was told the schema in advance and would misread it.
WIDEN_API Status check_types(const RecordBatch& batch, const Schema& schema);

}  // namespace detail

/// Prints an object for each row. Decimals are exact numbers. NaN, infinities, dates and timestamps are strings, and
/// BINARY is a string in base64.
WIDEN_API std::string to_json_lines(const RecordBatch& batch);

/// Takes the next bytes of an output.
using ByteSink = std::function<Status(std::string_view)>;

/// Tells what `write_csv` does at a text that a spreadsheet would run, such as `=SUM(A1:A9)`.
enum class Formulas : std::uint8_t {
  stop,
  guard,  ///< It puts an apostrophe before the text.
  keep,
};

/// Writes a header and all the rows as RFC 4180. A null is an empty cell, the empty text has quotes, a nested value is
/// JSON, and BINARY is `\x` with hexadecimal digits. After an error, the rows before it have been written.
WIDEN_API Status write_csv(const Rows& rows, const ByteSink& sink, Formulas formulas = Formulas::stop);

namespace detail {

/// Writes all the rows as JSON Lines, in chunks that end at a line end. After an error, the rows before it have been
/// written.
WIDEN_API Status write_json_lines(const Rows& rows, const ByteSink& sink);

using BatchSource = Rows::Next;

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/rows-inl.hpp"
#endif
