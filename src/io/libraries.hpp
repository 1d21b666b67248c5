// What the adapters ask of large libraries. `add_arrow`, `add_cloud` and their like supply it, and only
// their headers include those libraries; until then each call fails and says how to get it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "io/compression.hpp"
#include "io/message_queue.hpp"
#include "io/option_layers.hpp"
#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class Library : std::uint8_t { arrow, avro, duckdb, archive, cloud };

/// Field metadata: the number that a Parquet file gives the field.
inline constexpr const char* field_id_key = "parquet.field.id";

/// A table's log has bounds for each file. Parquet's own take Arrow about as long as writing the values, where it
/// compares them byte by byte: texts, and decimals of over 18 digits.
enum class SlowBounds : std::uint8_t { in_the_file, elsewhere };

/// A writer that is dropped before `close` writes no more, so that a part of the rows cannot pass for all of them.
class RowWriter {
 public:
  virtual ~RowWriter() = default;
  virtual Status write(Array rows) = 0;
  virtual Status close() = 0;
};

/// This is asked about the name of each top-level column. An empty one takes all.
using ColumnFilter = std::function<bool(const std::string&)>;

/// Stands for what a query calls `widen_input(N)`.
struct QueryInput {
  Schema schema;
  std::function<Result<Rows>()> open;  ///< This is called for each pass over it.
  std::uint64_t weight = 0;            ///< Its bytes, roughly. A join keeps the lighter side in memory.
  /// This stands in the place of `open`, for an input that can leave columns unread: gives these, which are in its own
  /// order.
  std::function<Result<Rows>(const Schema&)> open_columns{};
  /// This stands in the place of both, for what the query calls as `widen_function_N(x)`. The schema has the type of
  /// its result.
  std::function<Result<Array>(const Type&, const Array&)> compute{};
  std::string hidden_column{};  ///< `*` leaves this column out, where the query has `sql_hidden(N)`.
};

Error corrupt_file(const std::string& problem);

/// A function that is not set stands for a library that was not added.
struct LibraryCalls {
  std::function<Result<std::shared_ptr<RowWriter>>(const Schema&, ArrowFormat, ByteSink, SlowBounds)> open_writer;
  /// Parquet or ORC. A batch may carry a column in another type than the schema's, where a value needs that. The filter
  /// is for Parquet.
  std::function<Result<Rows>(const std::string& path, FileFormat, const ColumnFilter&)> open_columnar;
  std::function<Result<Rows>(const std::string& path)> open_avro;
  std::function<Result<std::shared_ptr<Storage>>(const Options&)> open_s3;
  std::function<Result<std::shared_ptr<Storage>>(const std::string& location, const Options&)> open_store;
  /// The one that the options name for a source.
  std::function<Result<std::shared_ptr<MessageQueue>>(const std::string& source, const Options&)> open_queue;
  /// `unresolved` is the class of the error for a column that the query names and no input has.
  std::function<Result<Rows>(const std::string& sql, std::vector<QueryInput>, const char* unresolved,
                             const std::atomic<bool>* stop)>
      run_query;
  std::function<Result<ByteStream>(ByteStream packed, Compression)> unpack;
  /// The name of the one file in a local zip archive.
  std::function<Result<std::string>(const std::string& path)> zipped_name;
};

/// A library that is added at its first use, and only once for all copies of the Libraries.
struct LateLibrary {
  explicit LateLibrary(std::function<Status(Libraries&)> given) : add(std::move(given)) {}

  std::function<Status(Libraries&)> add;
  std::once_flag once;
  Status status;
  LibraryCalls calls;
};

struct AddedLibraries {
  LibraryCalls calls;
  std::array<std::shared_ptr<LateLibrary>, 5> late;  ///< Each Library has its place here.
};

LibraryCalls& calls_of(Libraries& libraries);

/// This is for a program that loads the library as a module. `add` then calls `add_arrow` or its like, or gives the
/// reason why it cannot.
void add_on_demand(Libraries& libraries, Library library, std::function<Status(Libraries&)> add);

Result<const LibraryCalls*> calls_for(const Libraries& libraries, Library library);

/// Fails with MISSING_FEATURE, as the first call that needs the library would.
Status require(const Libraries& libraries, Library library);

/// Calls one of a library's functions.
template <class Output, class... Parameters, class... Arguments>
Output call_library(const Libraries& libraries, Library library,
                    std::function<Output(Parameters...)> LibraryCalls::*function, Arguments&&... arguments) {
  WIDEN_ASSIGN(const LibraryCalls* const calls, calls_for(libraries, library));
  return (calls->*function)(std::forward<Arguments>(arguments)...);
}

Result<std::shared_ptr<RowWriter>> open_writer(const Libraries& libraries, const Schema& schema, ArrowFormat format,
                                               ByteSink sink, SlowBounds bounds = SlowBounds::in_the_file);

Result<Rows> open_typed_file(const Libraries& libraries, const std::string& path, FileFormat format,
                             const ColumnFilter& is_wanted = {});

Result<Rows> run_query(const Libraries& libraries, const std::string& sql, std::vector<QueryInput> inputs,
                       const char* unresolved = errors::unresolved_column_with_suggestion);

Result<std::shared_ptr<Storage>> storage_for(const std::string& location, const Options& options,
                                             const Libraries& libraries);

}}}  // namespace widen
