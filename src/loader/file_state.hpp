// Walks the records of a FileState, and tells what their fields amount to.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "widen/adapters/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t records_per_page = 1024;

/// Calls `visit` with all fields, in the order in which both kinds of checkpoint store them. A new one goes at the end.
template <class Record, class Visit>
auto visit_record(Record& record, Visit visit) {
  return visit(record.file.path, record.file.size, record.file.modified_micros, record.state, record.discovery_micros,
               record.processed_micros, record.commit_micros, record.archive_micros, record.archive_mode,
               record.move_location, record.failure, record.failed_under, record.file.tag, record.file.is_gzip_encoded,
               record.content, record.loaded_as, record.passed_over);
}

/// Moves `cursor` past the page. An empty page is the end.
Result<std::vector<FileRecord>> next_page(FileState& state, std::string& cursor);

/// Visits the records in the order of their paths, up to the first for which `visit` fails.
template <class Visit>
Status for_each_record(FileState& state, Visit visit) {
  for (std::string cursor;;) {
    WIDEN_ASSIGN(const std::vector<FileRecord> page, next_page(state, cursor));
    if (page.empty()) return {};
    for (const FileRecord& record : page) WIDEN_TRY(visit(record));
  }
}

Result<std::optional<FileRecord>> record_of(FileState& state, const std::string& path);

CommitOrder commit_order(const FileRecord& record);

bool is_held(const FileRecord& record);

/// Tells whether cleanSource has set out to take the file away, and it is not known whether it did.
bool is_being_cleaned(const FileRecord& record);

/// Tells whether it stands for a file where cleanSource has put it, since a later file has taken the record of its old
/// path.
bool is_of_earlier_delivery(const FileRecord& record);

}}}  // namespace widen
