// What the loader remembers of each file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells how far a file has come. Checkpoints store these numbers.
enum class Ingestion : std::uint8_t {
  pending = 0,
  processing = 1,  ///< It is in the batch after the last committed one.
  ingested = 2,
  skipped_corrupted = 3,
  skipped_missing = 4,
  excluded = 5,      ///< includeExistingFiles=false has left it out.
  unfinished = 6,    ///< Somebody wrote to it after it was found, so it waits to be found again.
  skipped_link = 7,  ///< It leads to the same file as another path, by which that is loaded.
  failed = 8,        ///< It is held, and none of its rows is in the table.
};

/// Holds what a loader knows of one path.
struct FileRecord {
  StoredFile file;
  Ingestion state = Ingestion::pending;
  /// These times count from 1970, and are 0 until the thing has happened.
  std::int64_t discovery_micros = 0;
  std::int64_t processed_micros = 0;
  std::int64_t commit_micros = 0;
  std::int64_t archive_micros = 0;
  /// These two are saved before cleanSource acts, and `archive_micros` after it has.
  AdapterOptions::CleanSource archive_mode = AdapterOptions::CleanSource::off;
  std::string move_location{};
  /// This tells why it is held. If it is `ingested` or `excluded`, that is about a later version than the record's.
  std::string failure{};
  /// This stands for the options that it failed under, or for that later version. It is 0 if the cause may go away by
  /// itself.
  std::int64_t failed_under = 0;
  std::optional<std::int64_t> content{};  ///< This is a hash of the bytes that were loaded.
  std::string loaded_as{};                ///< It was loaded under this path, if it has been moved or copied since.
  std::string passed_over{};  ///< These are its titles, footers and comments, a line for each, up to 64 KiB.
};

namespace detail {

/// A place in the order of commits: a `commit_micros` and a path.
using CommitOrder = std::pair<std::int64_t, std::string>;

}  // namespace detail

/// Tells how far a loader has come.
struct LoaderPosition {
  std::string id;               ///< This is the loader's name in the table. It is empty in a new state.
  std::int64_t committed = -1;  ///< This is the last batch that is known to be in the table.
  bool has_listed = false;
  std::optional<FileFormat> format{};
  std::optional<std::int64_t> digest{};  ///< The table has this for the committed batch.
  std::int64_t listed_micros = 0;        ///< A source with a queue was last listed then. It is 0 if that is due.
};

/// Counts the files that are found and not yet loaded.
struct Backlog {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

/// Keeps a record for each path, as a checkpoint does. Only one loader at a time may use it.
class FileState {
 public:
  virtual ~FileState() = default;

  virtual Result<LoaderPosition> progress() = 0;

  /// Gives the records from this path on, in the order of the paths' bytes.
  virtual Result<std::vector<FileRecord>> from(const std::string& path, std::size_t most) = 0;

  /// Gives the `pending` or the `processing` files, by their time and then by path.
  virtual Result<std::vector<FileRecord>> oldest(Ingestion state, std::uint64_t most) = 0;

  /// Gives the `ingested` files without an `archive_micros`, from behind that place on. This default reads every
  /// record.
  virtual Result<std::vector<FileRecord>> uncleaned(const detail::CommitOrder& after, std::size_t most);

  /// Counts the pending files.
  virtual Result<Backlog> backlog() = 0;
  /// Stores all of it for good, or none.
  virtual Status save(std::span<const FileRecord> records, const LoaderPosition& progress) = 0;

  /// Removes the records of these paths, all or none.
  virtual Status erase(std::span<const std::string> paths);
};

/// Opens a checkpoint, makes it if there is none, and holds its lock. One in an object store needs the request's
/// options and libraries. If the last loader there was killed, it first waits for that one's checkpointLease to end.
Result<std::shared_ptr<FileState>> lock_checkpoint(const std::string& location, const ReadRequest& request = {});

/// Opens a checkpoint for looking only, also while a loader runs. One in an object store is shown as it is now.
Result<std::shared_ptr<FileState>> inspect_checkpoint(const std::string& location, const ReadRequest& request = {});

/// Lets the loader take files again as if they were new, and gives their paths. The rows that they gave stay in the
/// table. The state must be locked. The pattern is a glob for a file's name, the end of its path, or all of it.
Result<std::vector<std::string>> forget_files(FileState& state, const std::string& pattern);

}}  // namespace widen
