// What the adapters ask of large libraries. `add_arrow`, `add_avro` and `add_duckdb` supply it, and only their headers
// include those libraries; until then each call fails and says how to get it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/adapters/io/local_storage.hpp"
#include "widen/base/options.hpp"
#include "widen/columns/record_batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class ArrowFormat : std::uint8_t { ipc_stream, parquet };
using ByteSink = std::function<Status(std::string_view)>;

namespace detail {

/// Field metadata: the number that a Parquet file gives the field.
inline constexpr const char* field_id_key = "parquet.field.id";

/// One that is dropped before `close` writes no more, so that a part of the rows cannot pass for all of them.
class RowWriter {
 public:
  virtual ~RowWriter() = default;
  virtual Status write(Array rows) = 0;
  virtual Status close() = 0;
};

inline Error missing_arrow(const std::string& why = "") {
  return usage_error(
      errors::missing_feature, "Arrow, Parquet, ORC, Delta tables and S3 need Arrow C++" + why,
      "Build with libarrow and libparquet, as tools/build does from conda-forge; a program calls widen::add_arrow");
}

inline Error missing_avro(const std::string& why = "") {
  return usage_error(errors::missing_feature, "Avro needs Apache Avro's C library" + why,
                     "Build with Debian's libavro-dev installed; a program calls widen::add_avro");
}

inline Error missing_duckdb(const std::string& why = "") {
  return usage_error(
      errors::missing_feature, "Queries, expressions and CHECK constraints need DuckDB" + why,
      "Build with libduckdb-devel, as tools/build does from conda-forge; a program calls widen::add_duckdb");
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
};

inline Error corrupt_file(const std::string& problem) {
  return input_error(errors::corrupt_file, "The file cannot be read: " + problem,
                     "Check that it is whole, and of this format");
}

/// For values that came in pieces of a library's choosing. An array whose offsets have overflowed must not be read.
inline Status check_offsets(const Array& column) {
  if (!column.overflows_offsets()) return {};
  return input_error(errors::batch_too_large, "A few rows of one column hold more than the 2 GiB that Arrow allows",
                     "Split or leave out the largest values");
}

inline Error unsupported_type(const std::string& type) {
  return input_error(errors::unsupported_data_type, "The file has " + type + ", which widen does not read",
                     "Write that column in another type");
}

}  // namespace detail

/// The members are for widen's own use.
struct Libraries {
  std::function<Result<std::shared_ptr<detail::RowWriter>>(const Schema&, ArrowFormat, ByteSink)> open_writer =
      [](const Schema&, ArrowFormat, const ByteSink&) { return detail::missing_arrow(); };
  /// Parquet or ORC. A batch may carry a column in another type than the schema's, where a value needs that.
  std::function<Result<Rows>(const std::string& path, FileFormat)> open_columnar = [](const std::string&, FileFormat) {
    return detail::missing_arrow();
  };
  std::function<Result<Rows>(const std::string& path)> open_avro = [](const std::string&) {
    return detail::missing_avro();
  };
  std::function<Result<std::shared_ptr<detail::Storage>>(const Options&)> open_s3 = [](const Options&) {
    return detail::missing_arrow();
  };
  std::function<Result<Rows>(const std::string& sql, std::vector<detail::QueryInput>)> run_query =
      [](const std::string&, const std::vector<detail::QueryInput>&) { return detail::missing_duckdb(); };
  /// If it is empty, `open_columnar` reads all columns instead.
  std::function<Result<Rows>(const std::string& path, const detail::ColumnFilter&)> open_parquet_columns{};
};

namespace detail {

inline Result<std::shared_ptr<Storage>> storage_for(const std::string& location, const Options& options,
                                                    const Libraries& libraries) {
  if (is_s3(location)) return libraries.open_s3(options);
  if (!scheme_of(location).empty()) {
    return usage_error(errors::unsupported_location, "widen cannot reach " + cited(scheme_of(location)),
                       "Give a local path, or one in s3://");
  }
  return std::shared_ptr<Storage>(std::make_shared<LocalStorage>());
}

}  // namespace detail

/// Writes every batch as an Arrow IPC stream, or as a Parquet file compressed with snappy.
inline Status write_arrow(const Rows& rows, ArrowFormat format, ByteSink sink, const Libraries& libraries) {
  const Result<std::shared_ptr<detail::RowWriter>> writer = libraries.open_writer(rows.schema, format, std::move(sink));
  WIDEN_TRY(writer);
  WIDEN_TRY(detail::for_each_batch(rows.next,
                                   [&](RecordBatch& batch) { return (*writer)->write(std::move(batch.columns)); }));
  return (*writer)->close();
}

}}  // namespace widen
