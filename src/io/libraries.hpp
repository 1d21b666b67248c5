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
#include <string_view>
#include <utility>
#include <vector>

#include "io/compression.hpp"
#include "io/message_queue.hpp"
#include "io/option_layers.hpp"
#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct DryWrites;
struct Query;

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

/// Stands for a table or for files that a query reads.
struct QueryInput {
  Schema schema;
  std::function<Result<Rows>()> open;  ///< This is called for each pass over it.
  std::uint64_t weight = 0;            ///< Its bytes, roughly. A join keeps the lighter side in memory.
  /// This stands in the place of `open`, for an input that can leave columns unread: gives these, which are in its own
  /// order.
  std::function<Result<Rows>(const Schema&)> open_columns{};
  std::string hidden_column{};  ///< A query may name this column, and yet `*` leaves it out.
};

/// Tells where a query stands, since that limits what it may have.
enum class QueryPlace : std::uint8_t {
  statement,
  stream,      ///< It works row by row, so it has no aggregate, window or subquery.
  definition,  ///< Other writers of the table compute it too, so it is also not random, and has only Spark's functions.
  generation,  ///< It must moreover give the same value tomorrow.
};

struct QueryRules {
  QueryPlace place = QueryPlace::statement;
  bool writes = false;  ///< Its rows go to a table, so no value may lose a digit to get the type of those beside it.
  /// This is the class of the error for a column that the query names and no input has.
  const char* unresolved = errors::unresolved_column_with_suggestion;
  std::int64_t now_micros = detail::now_micros();  ///< All the queries of a statement see one `current_timestamp`.
  std::function<void(const std::string&)> warn{};
};

Error corrupt_file(const std::string& problem);

struct ArchiveMember {
  std::string name;        ///< It is whatever the archive says, and so never goes into a path on a disk.
  std::uint64_t size = 0;  ///< The archive claims this size, which may be untrue.
};

/// Gives the regular files of a zip, 7z or tar archive, one after the other.
class Archive {
 public:
  virtual ~Archive() = default;
  /// Gives none at the end.
  virtual Result<std::optional<ArchiveMember>> next() = 0;
  /// Reads on in the member that `next` has given, as a ByteStream does.
  virtual Result<std::size_t> read(std::span<char> space) = 0;
};

/// Gives the bytes of a file from an offset on.
using BytesFrom = std::function<Result<ByteStream>(std::uint64_t offset)>;

/// A function that is not set stands for a library that was not added.
struct LibraryCalls {
  std::function<Result<std::shared_ptr<RowWriter>>(const Schema&, ArrowFormat, ByteSink, SlowBounds)> open_writer;
  /// Parquet or ORC. A batch may carry a column in another type than the schema's, where a value needs that. The filter
  /// is for Parquet.
  std::function<Result<Rows>(const std::string& path, FileFormat, const ColumnFilter&)> open_columnar;
  /// Reads a Roaring bitmap in its portable form. It gives no bits for one that is damaged.
  std::function<Result<std::vector<bool>>(std::string_view bytes)> read_bitmap;
  std::function<Result<Rows>(const std::string& path)> open_avro;
  std::function<Result<std::shared_ptr<Storage>>(const Options&)> open_s3;
  std::function<Result<std::shared_ptr<Storage>>(const std::string& location, const Options&)> open_store;
  /// The one that the options name for a source.
  std::function<Result<std::shared_ptr<MessageQueue>>(const std::string& source, const Options&)> open_queue;
  std::function<Result<Rows>(const Query&, std::vector<QueryInput>, const QueryRules&, const std::atomic<bool>* stop)>
      run_query;
  std::function<Result<ByteStream>(ByteStream packed, Compression)> unpack;
  /// Without a size it is a tar archive, which is read from its start to its end.
  std::function<Result<std::shared_ptr<Archive>>(BytesFrom, std::optional<std::uint64_t> size)> open_archive;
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
  std::shared_ptr<DryWrites> dry_writes;             ///< This is set in a dry run.
};

LibraryCalls& calls_of(Libraries& libraries);

/// This is for a program that loads the library as a module. `add` then calls `add_arrow` or its like, or gives the
/// reason why it cannot.
void add_on_demand(Libraries& libraries, Library library, std::function<Status(Libraries&)> add);

Result<const LibraryCalls*> calls_for(const Libraries& libraries, Library library);

/// Whatever is written through a storage of these libraries from now on goes to temporary files instead. A loader then
/// also works on a copy of its checkpoint, and leaves its source and its queue alone.
void start_dry_run(Libraries& libraries);
bool is_dry_run(const Libraries& libraries);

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

Result<Rows> run_query(const Libraries& libraries, const Query& query, std::vector<QueryInput> inputs,
                       const QueryRules& rules);

Result<std::shared_ptr<Storage>> storage_for(const std::string& location, const Options& options,
                                             const Libraries& libraries);

}}}  // namespace widen
