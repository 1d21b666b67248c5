// Loads each file of a source into a table, exactly once. Link widen::loader, and call `add_arrow` for Delta tables.
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "widen/adapters/delta.hpp"
#include "widen/adapters/io/folder_source.hpp"
#include "widen/adapters/loader/checkpoint.hpp"
#include "widen/adapters/loader/cleaner.hpp"
#include "widen/adapters/loader/micro_batch.hpp"
#include "widen/adapters/loader/state_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// `checkpointLocation`, or else its place in the table.
inline Result<std::string> checkpoint_location(const std::string& table, const Options& options) {
  std::string location =
      options.checkpoint_location.empty() ? table + "/_widen/checkpoint" : options.checkpoint_location;
  if (detail::scheme_of(location).empty()) return location;
  return detail::usage_error(errors::invalid_option_value,
                             "A checkpoint needs a lock and atomic writes, so it must be local",
                             "Give a local folder as checkpointLocation");
}

/// What `widen load` does.
class Loader {
 public:
  /// From a folder, a glob or a file to a Delta table. It holds the checkpoint's lock for as long as it lives.
  static Result<Loader> open(const std::string& source, const std::string& table, LoadRequest request) {
    Options& options = request.read.options;
    const Libraries& libraries = request.read.libraries;
    if (source.empty() || table.empty() || detail::canonical_location(source) == detail::canonical_location(table))
      return detail::usage_error(errors::invalid_option_value, "The source and the table need a path each",
                                 "Give the table a folder of its own");
    const Result<std::string> checkpoint = checkpoint_location(table, options);
    WIDEN_TRY(checkpoint);
    if (options.schema_location.empty())
      options.schema_location = detail::is_s3(table) ? *checkpoint + "/schema" : table + "/_widen/schema";
    const Result<std::shared_ptr<FileSource>> files =
        open_source(source, options, libraries, {table, *checkpoint, options.schema_location});
    WIDEN_TRY(files);
    // Whatever can be refused is, before the first folder is made.
    Result<detail::FileFilter> filter = check_request(request.read, **files);
    WIDEN_TRY(filter);
    WIDEN_TRY(libraries.require(Library::arrow));
    Result<DeltaTable> delta = DeltaTable::open(table, options, libraries);
    WIDEN_TRY(delta);
    WIDEN_TRY(delta->check_writable());
    delta->on_notice = request.read.on_notice;
    const Result<std::shared_ptr<FileState>> state = lock_checkpoint(*checkpoint);
    WIDEN_TRY(state);
    return Loader({*files, *state, std::make_shared<DeltaTable>(*std::move(delta))}, std::move(request),
                  *std::move(filter));
  }

  /// With parts of your own. Without a schemaLocation each batch starts from the sink's columns.
  static Result<Loader> open(LoaderParts parts, LoadRequest request) {
    Result<detail::FileFilter> filter = check_request(request.read, *parts.source);
    WIDEN_TRY(filter);
    return Loader(std::move(parts), std::move(request), *std::move(filter));
  }

  /// Loads what is there. After an error, the next call goes on where this one stopped.
  Status run_once() {
    WIDEN_TRY(detail::recover(load_));
    return take(load_.source->list());
  }

  /// Loads what is there and what arrives, until an error or the request's `stop`.
  Status watch(std::chrono::milliseconds interval = std::chrono::seconds(1)) {
    Status status = detail::recover(load_);
    while (status) {
      const auto next_round = std::chrono::steady_clock::now() + interval;
      status = take(load_.source->changes());
      if (status) status = wait_until(next_round);
    }
    return status.error().kind == ErrorKind::interrupted ? Status() : status;
  }

 private:
  Loader(LoaderParts parts, LoadRequest request, detail::FileFilter filter)
      : load_{std::move(parts), std::move(request)}, filter_(std::move(filter)) {
    ReadRequest& read = load_.request.read;
    read.limits = load_.sink->limits();
    if (read.parser != nullptr) read.options.format = read.parser->syntax;
  }

  static Result<detail::FileFilter> check_request(ReadRequest request, const FileSource& source) {
    request.on_notice = nullptr;
    WIDEN_TRY(detail::SchemaStep::prepare(request));
    WIDEN_TRY(detail::complete_options(request.options));
    if (request.options.max_files_per_trigger == 0 || request.options.max_bytes_per_trigger == 0U)
      return detail::usage_error(errors::invalid_option_value, "A batch with a limit of 0 could take no file",
                                 "Raise maxFilesPerTrigger or maxBytesPerTrigger");
    WIDEN_TRY(detail::check_cleaning(request.options, source.root()));
    return detail::FileFilter::make(request.options);
  }

  Status take(Result<std::vector<StoredFile>> files) {
    WIDEN_TRY(files);
    WIDEN_TRY(detail::discover(load_, *std::move(files), filter_));
    while (true) {
      WIDEN_TRY(detail::check_stop(load_.request.read.stop));
      const Result<bool> has_loaded = detail::load_next_batch(load_);
      WIDEN_TRY(has_loaded);
      if (!*has_loaded) return cleaner_.run(load_);
      cleaner_.note_commit(load_);
    }
  }

  Status wait_until(std::chrono::steady_clock::time_point end) const {
    using std::chrono::steady_clock;
    while (steady_clock::now() < end) {
      WIDEN_TRY(detail::check_stop(load_.request.read.stop));
      std::this_thread::sleep_until(std::min(end, steady_clock::now() + std::chrono::milliseconds(50)));
    }
    return {};
  }

  detail::LoadContext load_;
  detail::FileFilter filter_;
  detail::SourceCleaner cleaner_;
};

}}  // namespace widen
