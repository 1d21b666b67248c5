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

#include "widen/adapters/io/compression.hpp"
#include "widen/adapters/io/local_storage.hpp"
#include "widen/adapters/io/message_queue.hpp"
#include "widen/adapters/io/progress.hpp"
#include "widen/detail/columns/arrow_layout.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

class Libraries;

enum class Library : std::uint8_t { arrow, avro, duckdb, archive, cloud };

enum class ArrowFormat : std::uint8_t { ipc_stream, parquet };

namespace detail {

/// Field metadata: the number that a Parquet file gives the field.
inline constexpr const char* field_id_key = "parquet.field.id";

/// A table's log has bounds for each file. Parquet's own take Arrow about as long as writing the values, where it
/// compares them byte by byte: texts, and decimals of over 18 digits.
enum class SlowBounds : std::uint8_t { in_the_file, elsewhere };

/// One that is dropped before `close` writes no more, so that a part of the rows cannot pass for all of them.
class RowWriter {
 public:
  virtual ~RowWriter() = default;
  virtual Status write(Array rows) = 0;
  virtual Status close() = 0;
};

inline Error missing_library(Library library, const std::string& why) {
  constexpr std::array<std::pair<const char*, const char*>, 5> texts{
      {{"Arrow, Parquet, ORC, Delta tables and S3 need Arrow C++",
        "Build with libarrow and libparquet, as tools/build does from conda-forge; a program calls widen::add_arrow"},
       {"Avro needs Apache Avro's C library",
        "Build with Debian's libavro-dev and libsnappy-dev installed; a program calls widen::add_avro"},
       {"Queries, expressions and CHECK constraints need DuckDB",
        "Build with libduckdb 1.5, as tools/build does from conda-forge; a program calls widen::add_duckdb"},
       {"bzip2, xz and zip need libarchive",
        "Unpack the file, or build with libarchive; a program calls widen::add_archive"},
       {"Azure, GCS and queues need the clouds' own libraries",
        "Build with them, as tools/build does from conda-forge; a program calls widen::add_cloud"}}};
  const auto& [message, remedy] = texts[static_cast<std::size_t>(library)];
  return usage_error(errors::missing_feature, message + why, remedy);
}

/// Is asked about the name of each top-level column. An empty one takes all.
using ColumnFilter = std::function<bool(const std::string&)>;

/// What a query calls `widen_input(N)`.
struct QueryInput {
  Schema schema;
  std::function<Result<Rows>()> open;  ///< For each pass over it.
  std::uint64_t weight = 0;            ///< Its bytes, roughly. A join keeps the lighter side in memory.
  /// In the place of `open`, for an input that can leave columns unread: gives these, which are in its own order.
  std::function<Result<Rows>(const Schema&)> open_columns{};
  /// In the place of both, for what the query calls as `widen_function_N(x)`. The schema has the type of its result.
  std::function<Result<Array>(const Type&, const Array&)> compute{};
  std::string hidden_column{};  ///< One that `*` leaves out, where the query has `sql_hidden(N)`.
};

inline Error corrupt_file(const std::string& problem) {
  return input_error(errors::corrupt_file, "The file cannot be read: " + problem,
                     "Check that it is whole, and of this format");
}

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

inline LibraryCalls& calls_of(Libraries& libraries);
inline Result<const LibraryCalls*> calls_for(const Libraries& libraries, Library library);

}  // namespace detail

/// The large libraries that a program has added. Requests and tables keep a copy.
class Libraries {
 public:
  /// Calls `add` when the library is first needed, and only once for all copies. It is for a program that loads the
  /// library as a module; `add` then calls `add_arrow` or its like, or gives the reason why it cannot.
  void add_on_demand(Library library, std::function<Status(Libraries&)> add) {
    on_demand_[static_cast<std::size_t>(library)] = std::make_shared<OnDemand>(std::move(add));
  }

  /// Once it is set, a query or a pass over a table soon ends with an `interrupted` error.
  const std::atomic<bool>* stop = nullptr;

  /// Fails with MISSING_FEATURE as the first call that needs the library would.
  Status require(Library library) const {
    WIDEN_TRY(detail::calls_for(*this, library));
    return {};
  }

 private:
  friend detail::LibraryCalls& detail::calls_of(Libraries& libraries);
  friend Result<const detail::LibraryCalls*> detail::calls_for(const Libraries& libraries, Library library);

  struct OnDemand {
    explicit OnDemand(std::function<Status(Libraries&)> given) : add(std::move(given)) {}
    std::function<Status(Libraries&)> add;
    std::once_flag once;
    Status status;
    detail::LibraryCalls calls;
  };

  detail::LibraryCalls calls_;
  std::array<std::shared_ptr<OnDemand>, 5> on_demand_;
};

namespace detail {

inline LibraryCalls& calls_of(Libraries& libraries) { return libraries.calls_; }

inline Result<const LibraryCalls*> calls_for(const Libraries& libraries, Library library) {
  const auto has_it = [library](const LibraryCalls& calls) {
    return library == Library::arrow    ? calls.open_writer != nullptr
           : library == Library::avro   ? calls.open_avro != nullptr
           : library == Library::duckdb ? calls.run_query != nullptr
           : library == Library::cloud  ? calls.open_store != nullptr
                                        : calls.unpack != nullptr;
  };
  if (has_it(libraries.calls_)) return &libraries.calls_;
  Libraries::OnDemand* const later = libraries.on_demand_[static_cast<std::size_t>(library)].get();
  if (later == nullptr) return missing_library(library, "");
  std::call_once(later->once, [later] {
    Libraries added;
    later->status = later->add(added);
    later->calls = added.calls_;
  });
  if (has_it(later->calls)) return &later->calls;
  return missing_library(library, later->status ? "" : " (" + later->status.error().message + ")");
}

/// Calls one of a library's functions.
template <class Output, class... Parameters, class... Arguments>
Output call_library(const Libraries& libraries, Library library,
                    std::function<Output(Parameters...)> LibraryCalls::*function, Arguments&&... arguments) {
  WIDEN_ASSIGN(const LibraryCalls* const calls, calls_for(libraries, library));
  return (calls->*function)(std::forward<Arguments>(arguments)...);
}

inline Result<std::shared_ptr<RowWriter>> open_writer(const Libraries& libraries, const Schema& schema,
                                                      ArrowFormat format, ByteSink sink,
                                                      SlowBounds bounds = SlowBounds::in_the_file) {
  return call_library(libraries, Library::arrow, &LibraryCalls::open_writer, schema, format, std::move(sink), bounds);
}

inline Result<Rows> open_typed_file(const Libraries& libraries, const std::string& path, FileFormat format,
                                    const ColumnFilter& is_wanted = {}) {
  if (format == FileFormat::avro) return call_library(libraries, Library::avro, &LibraryCalls::open_avro, path);
  return call_library(libraries, Library::arrow, &LibraryCalls::open_columnar, path, format, is_wanted);
}

inline Result<Rows> run_query(const Libraries& libraries, const std::string& sql, std::vector<QueryInput> inputs,
                              const char* unresolved = errors::unresolved_column_with_suggestion) {
  return call_library(libraries, Library::duckdb, &LibraryCalls::run_query, sql, std::move(inputs), unresolved,
                      libraries.stop);
}

inline Result<std::shared_ptr<Storage>> storage_for(const std::string& location, const Options& options,
                                                    const Libraries& libraries) {
  WIDEN_TRY(check_location(location));
  if (!is_in_store(location)) return std::shared_ptr<Storage>(std::make_shared<LocalStorage>());
  if (cloud_of(location) == Cloud::s3 && !libraries.require(Library::cloud))
    return call_library(libraries, Library::arrow, &LibraryCalls::open_s3, options);
  return call_library(libraries, Library::cloud, &LibraryCalls::open_store, location, options);
}

}  // namespace detail

/// Writes every batch as an Arrow IPC stream, or as a Parquet file compressed with snappy.
inline Status write_arrow(const Rows& rows, ArrowFormat format, ByteSink sink, const Libraries& libraries) {
  WIDEN_ASSIGN(const std::shared_ptr<detail::RowWriter> writer,
               detail::open_writer(libraries, rows.schema, format, std::move(sink)));
  const auto write = [&](RecordBatch& batch) -> Status {
    WIDEN_TRY(detail::check_types(batch, rows.schema));
    return writer->write(std::move(batch.arrays));
  };
  WIDEN_TRY(for_each_batch(rows.next, write));
  return writer->close();
}

}}  // namespace widen
