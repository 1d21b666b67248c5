// What the loader remembers of each file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/io/storage.hpp"
#include "widen/adapters/options.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Checkpoints store these numbers.
enum class Ingestion : std::uint8_t {
  pending = 0,
  processing = 1,  ///< In the batch after the last committed one.
  ingested = 2,
  skipped_corrupted = 3,
  skipped_missing = 4,
  excluded = 5,      ///< By includeExistingFiles=false.
  unfinished = 6,    ///< Somebody wrote to it after it was found, so it waits to be found again.
  skipped_link = 7,  ///< It leads to the same file as another path, by which that is loaded.
  failed = 8,        ///< Held, and none of its rows is in the table.
};

struct FileRecord {
  StoredFile file;
  Ingestion state = Ingestion::pending;
  // Since 1970; 0 until it has happened.
  std::int64_t discovery_micros = 0;
  std::int64_t processed_micros = 0;
  std::int64_t commit_micros = 0;
  std::int64_t archive_micros = 0;
  /// These two are saved before cleanSource acts, and `archive_micros` after it has.
  CleanSource archive_mode = CleanSource::off;
  std::string move_location{};
  /// Why it is held. If it is `ingested` or `excluded`, that is about a later version than the record's.
  std::string failure{};
  /// Stands for the options that it failed under, or for that later version. 0: the cause may go away by itself.
  std::int64_t failed_under = 0;
  std::optional<std::int64_t> content{};  ///< A hash of the bytes that were loaded.
  std::string loaded_as{};                ///< The path under which it was loaded, if it has been moved or copied since.
};

/// A place in the order of commits: a `commit_micros` and a path.
using CommitOrder = std::pair<std::int64_t, std::string>;

struct LoaderPosition {
  std::string id;               ///< The loader's name in the table; empty in a new state.
  std::int64_t committed = -1;  ///< The number of the last batch that is known to be in the table.
  bool has_listed = false;
  std::optional<FileFormat> format{};
  std::optional<std::int64_t> digest{};  ///< That the table has for the committed batch.
  std::int64_t listed_micros = 0;        ///< When a source with a queue was last listed; 0 if that is due.
};

struct Backlog {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

/// One record for each path. Only one loader at a time may use it.
class FileState {
 public:
  virtual ~FileState() = default;

  virtual Result<LoaderPosition> progress() = 0;
  /// The records from this path on, in the order of the paths' bytes.
  virtual Result<std::vector<FileRecord>> from(const std::string& path, std::size_t most) = 0;
  /// The `pending` or the `processing` files, by their time and then by path.
  virtual Result<std::vector<FileRecord>> oldest(Ingestion state, std::uint64_t most) = 0;
  /// The `ingested` files without an `archive_micros`, from behind that place on. This one reads every record.
  virtual Result<std::vector<FileRecord>> uncleaned(const CommitOrder& after, std::size_t most);

  /// Of the pending files.
  virtual Result<Backlog> backlog() = 0;
  /// Stores all of it for good, or none.
  virtual Status save(std::span<const FileRecord> records, const LoaderPosition& progress) = 0;

  /// Removes the records of these paths, all or none.
  virtual Status erase(std::span<const std::string> /*paths*/) {
    return detail::usage_error(errors::unsupported_feature, "This state cannot forget a file", "");
  }
};

namespace detail {

inline constexpr std::size_t records_per_page = 1024;

/// Calls `visit` with all fields, in the order in which both kinds of checkpoint store them. A new one goes at the end.
template <class Record, class Visit>
auto visit_record(Record& record, Visit visit) {
  return visit(record.file.path, record.file.size, record.file.modified_micros, record.state, record.discovery_micros,
               record.processed_micros, record.commit_micros, record.archive_micros, record.archive_mode,
               record.move_location, record.failure, record.failed_under, record.file.tag, record.file.is_gzip_encoded,
               record.content, record.loaded_as);
}

/// Moves `cursor` past the page. An empty page is the end.
inline Result<std::vector<FileRecord>> next_page(FileState& state, std::string& cursor) {
  Result<std::vector<FileRecord>> page = state.from(cursor, records_per_page);
  if (page && !page->empty()) cursor = page->back().file.path + '\0';
  return page;
}

/// In the order of their paths, up to the first for which `visit` fails.
template <class Visit>
Status for_each_record(FileState& state, Visit visit) {
  for (std::string cursor;;) {
    WIDEN_ASSIGN(const std::vector<FileRecord> page, next_page(state, cursor));
    if (page.empty()) return {};
    for (const FileRecord& record : page) WIDEN_TRY(visit(record));
  }
}

inline Result<std::optional<FileRecord>> record_of(FileState& state, const std::string& path) {
  WIDEN_ASSIGN(std::vector<FileRecord> page, state.from(path, 1));
  if (page.empty() || page.front().file.path != path) return std::optional<FileRecord>();
  return std::optional(std::move(page.front()));
}

inline CommitOrder commit_order(const FileRecord& record) { return {record.commit_micros, record.file.path}; }

inline bool is_held(const FileRecord& record) { return record.state == Ingestion::failed || !record.failure.empty(); }

/// Whether cleanSource has set out to take the file away, and it is not known whether it did.
inline bool is_being_cleaned(const FileRecord& record) {
  return record.archive_mode != CleanSource::off && record.archive_micros == 0;
}

/// Whether it stands for a file where cleanSource has put it, since a later file has taken the record of its old path.
inline bool is_of_earlier_delivery(const FileRecord& record) { return record.move_location == record.file.path; }

}  // namespace detail

inline Result<std::vector<FileRecord>> FileState::uncleaned(const CommitOrder& after, std::size_t most) {
  std::vector<FileRecord> found;
  WIDEN_TRY(detail::for_each_record(*this, [&](const FileRecord& record) {
    if (record.state == Ingestion::ingested && record.archive_micros == 0 && detail::commit_order(record) > after)
      found.push_back(record);
    return Status();
  }));
  std::stable_sort(found.begin(), found.end(),
                   [](const FileRecord& a, const FileRecord& b) { return a.commit_micros < b.commit_micros; });
  found.resize(std::min(most, found.size()));
  return found;
}
}}  // namespace widen
