// Loads each file of a source into a table, exactly once. Link widen::loader, and call `add_arrow` for Delta tables.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "widen/adapters/delta.hpp"
#include "widen/adapters/file_state.hpp"
#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells of one batch that is in the table.
struct LoadedBatch {
  std::int64_t number = 0;
  std::uint64_t files = 0;
  Schema schema;
  Summary summary;
  Backlog outstanding;   ///< These files are found, and not yet loaded.
  std::string loader{};  ///< This is the checkpoint's id.
  std::uint64_t bytes = 0;
  std::chrono::microseconds duration{};
  /// Given the summary of some batches, this gives the command that would take their rescued values back, or nothing.
  std::function<std::string(const Summary&)> remedy{};
  std::uint64_t replaced =
      0;  ///< So many rows, of the table or of the batch, have given way to a later one of their key.
};

/// Tells a loader how to read its files, and whom to tell of its work.
struct LoadRequest {
  ReadRequest read;                                    ///< Its paths are not used.
  std::function<void(const LoadedBatch&)> on_batch{};  ///< This is called after each commit.
  /// This is told of data that does not reach the table, and of a cleanSource that failed.
  std::function<void(const std::string&)> on_warning{};
};

/// Holds the three parts of a loader, any of which may be your own.
struct LoaderParts {
  std::shared_ptr<FileSource> source;
  std::shared_ptr<FileState> state;
  std::shared_ptr<TableSink> sink;
};

/// Loads each file of a source into a table exactly once, as `widen load` does.
class Loader {
 public:
  /// Opens a loader from a folder, a glob or a file to a Delta table. It holds the checkpoint's lock for as long as it
  /// lives.
  static Result<Loader> open(const std::string& source, const std::string& table, LoadRequest request);

  /// Does the same, with a sink of your own in front of the table.
  static Result<Loader> open(const std::string& source, const std::string& table, LoadRequest request,
                             const std::function<std::shared_ptr<TableSink>(DeltaTable)>& sink_for);

  /// Opens a loader with parts of your own. Without a schemaLocation each batch starts from the sink's columns.
  static Result<Loader> open(LoaderParts parts, LoadRequest request);

  /// Loads what is there. After an error, the next call goes on where this one stopped. If files are held, it
  /// loads the others and then fails with FILES_HELD.
  Status run_once();

  /// Loads what is there and what arrives, until the request's `stop` or an error. After an error that `may_pass` it
  /// warns and tries again, each time twice as late, up to a minute.
  Status watch(std::chrono::milliseconds interval = std::chrono::seconds(1));

  Loader(Loader&& other) noexcept;
  Loader& operator=(Loader&& other) noexcept;
  ~Loader();

 private:
  struct State;
  explicit Loader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}}  // namespace widen
