// What a load is asked to do, what it reports, and what its steps share.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "widen/adapters/delta/table_sink.hpp"
#include "widen/adapters/io/file_source.hpp"
#include "widen/adapters/loader/file_state.hpp"
#include "widen/adapters/read/request.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct LoadedBatch {
  std::int64_t number = 0;
  std::uint64_t files = 0;
  Schema schema;
  Summary summary;
  Backlog outstanding;   ///< Found, and not yet loaded.
  std::string loader{};  ///< The checkpoint's id.
  std::uint64_t bytes = 0;
  std::chrono::microseconds duration{};
  /// The command that would take the rescued values of some batches back, given their summary; empty if none would.
  std::function<std::string(const Summary&)> remedy{};
};

struct LoadRequest {
  ReadRequest read;                                    ///< How the files are read. Its paths are not used.
  std::function<void(const LoadedBatch&)> on_batch{};  ///< After each commit.
  /// Is told of data that does not reach the table, and of a cleanSource that failed.
  std::function<void(const std::string&)> on_warning{};
};

struct LoaderParts {
  std::shared_ptr<FileSource> source;
  std::shared_ptr<FileState> state;
  std::shared_ptr<TableSink> sink;
};

namespace detail {

/// When a held file is tried again whose cause may go away by itself.
struct Retry {
  std::chrono::steady_clock::time_point due{};
  std::chrono::seconds pause{};
};

struct LoadContext : LoaderParts {
  LoadRequest request;
  LoaderPosition position{};
  std::set<std::string> told{};
  std::set<std::string> held{};            ///< The files that this run has found FAILED, or made so.
  std::map<std::string, Retry> retries{};  ///< By path.
  std::int64_t round_micros = INT64_MAX;   ///< When the source was last asked for new files.
  std::vector<std::string> own_folders{};  ///< Those that the loader writes to, in their canonical spelling.
  std::optional<LoaderPlaces> places{};
  /// Lower than maxFilesPerTrigger while batches fail again and again.
  std::uint64_t most_files = UINT64_MAX;
  bool has_older_files_to_clean = false;  ///< A file that was committed earlier can now be cleaned.

  const Options& options() const { return request.read.options; }

  Status save(std::span<const FileRecord> records) const { return state->save(records, position); }

  // A watching loader meets the same file again and again, and says each thing once.
  void notice(const std::string& text) {
    if (told.insert(text).second && request.read.on_notice) request.read.on_notice(text);
  }
  void warn(const std::string& text) {
    if (told.insert(text).second && request.on_warning) request.on_warning(text);
  }
};

}  // namespace detail
}}  // namespace widen
