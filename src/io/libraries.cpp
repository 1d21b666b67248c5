#include "io/libraries.hpp"

#include <cstddef>

#include "io/dry_storage.hpp"
#include "io/local_storage.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

namespace {

Error missing_library(Library library, const std::string& why) {
  constexpr std::array<std::pair<const char*, const char*>, 5> texts{
      {{"Arrow, Parquet, ORC, Delta tables and S3 need Arrow C++",
        "Build with libarrow and libparquet, as tools/build does from conda-forge; a program calls widen::add_arrow"},
       {"Avro needs Apache Avro's C library",
        "Build with Debian's libavro-dev and libsnappy-dev installed; a program calls widen::add_avro"},
       {"Queries, expressions and CHECK constraints need DuckDB",
        "Build with libduckdb 1.5, as tools/build does from conda-forge; a program calls widen::add_duckdb"},
       {"Workbooks, archives, bzip2 and xz need libarchive",
        "Unpack the file, or build with libarchive; a program calls widen::add_archive"},
       {"Azure, GCS and queues need the clouds' own libraries",
        "Build with them, as tools/build does from conda-forge; a program calls widen::add_cloud"}}};
  const auto& [message, remedy] = texts[static_cast<std::size_t>(library)];
  return usage_error(errors::missing_feature, message + why, remedy);
}

/// Copies of the Libraries that were made earlier do not see what is changed through the result.
AddedLibraries& to_add_to(Libraries& libraries) {
  const auto own =
      libraries.added ? std::make_shared<AddedLibraries>(*libraries.added) : std::make_shared<AddedLibraries>();
  libraries.added = own;
  return *own;
}

}  // namespace

Error corrupt_file(const std::string& problem) {
  return input_error(errors::corrupt_file, "The file cannot be read: " + problem,
                     "Check that it is whole, and of this format");
}

LibraryCalls& calls_of(Libraries& libraries) { return to_add_to(libraries).calls; }

void add_on_demand(Libraries& libraries, Library library, std::function<Status(Libraries&)> add) {
  to_add_to(libraries).late[static_cast<std::size_t>(library)] = std::make_shared<LateLibrary>(std::move(add));
}

Result<const LibraryCalls*> calls_for(const Libraries& libraries, Library library) {
  const auto has_it = [library](const LibraryCalls& calls) {
    return library == Library::arrow    ? calls.open_writer != nullptr
           : library == Library::avro   ? calls.open_avro != nullptr
           : library == Library::duckdb ? calls.run_query != nullptr
           : library == Library::cloud  ? calls.open_store != nullptr
                                        : calls.unpack != nullptr;
  };
  if (!libraries.added) return missing_library(library, "");
  if (has_it(libraries.added->calls)) return &libraries.added->calls;
  LateLibrary* const later = libraries.added->late[static_cast<std::size_t>(library)].get();
  if (later == nullptr) return missing_library(library, "");
  std::call_once(later->once, [later] {
    Libraries added;
    later->status = later->add(added);
    later->calls = calls_of(added);
  });
  if (has_it(later->calls)) return &later->calls;
  return missing_library(library, later->status ? "" : " (" + later->status.error().message + ")");
}

void start_dry_run(Libraries& libraries) { to_add_to(libraries).dry_writes = std::make_shared<DryWrites>(); }

bool is_dry_run(const Libraries& libraries) { return libraries.added && libraries.added->dry_writes; }

Status require(const Libraries& libraries, Library library) {
  WIDEN_TRY(calls_for(libraries, library));
  return {};
}

Result<std::shared_ptr<RowWriter>> open_writer(const Libraries& libraries, const Schema& schema, ArrowFormat format,
                                               ByteSink sink, SlowBounds bounds) {
  return call_library(libraries, Library::arrow, &LibraryCalls::open_writer, schema, format, std::move(sink), bounds);
}

Result<Rows> open_typed_file(const Libraries& libraries, const std::string& path, FileFormat format,
                             const ColumnFilter& is_wanted) {
  if (format == FileFormat::avro) return call_library(libraries, Library::avro, &LibraryCalls::open_avro, path);
  return call_library(libraries, Library::arrow, &LibraryCalls::open_columnar, path, format, is_wanted);
}

Result<Rows> run_query(const Libraries& libraries, const Query& query, std::vector<QueryInput> inputs,
                       const QueryRules& rules) {
  return call_library(libraries, Library::duckdb, &LibraryCalls::run_query, query, std::move(inputs), rules,
                      libraries.stop);
}

Result<std::shared_ptr<Storage>> storage_for(const std::string& location, const Options& options,
                                             const Libraries& libraries) {
  WIDEN_TRY(check_location(location));
  Result<std::shared_ptr<Storage>> storage =
      !is_in_store(location) ? std::shared_ptr<Storage>(std::make_shared<LocalStorage>())
      : cloud_of(location) == Cloud::s3 && !require(libraries, Library::cloud)
          ? call_library(libraries, Library::arrow, &LibraryCalls::open_s3, options)
          : call_library(libraries, Library::cloud, &LibraryCalls::open_store, location, options);
  return storage && is_dry_run(libraries) ? dry_storage(*storage, libraries.added->dry_writes) : storage;
}

}  // namespace detail

Status write_arrow(const Rows& rows, ArrowFormat format, ByteSink sink, const Libraries& libraries) {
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
