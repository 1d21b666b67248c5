#include "loader/known_files.hpp"

#include <utility>

#include "io/locations.hpp"
#include "io/option_layers.hpp"
#include "io/storage.hpp"
#include "loader/file_identity.hpp"
#include "loader/file_state.hpp"
#include "loader/holding.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

bool is_held_file_due(LoadContext& load, const StoredFile& file, const FileRecord& known) {
  const bool is_due = !is_same_version(known.file, file) ||
                      (known.failed_under == 0
                           ? !waits_for_retry(load, file.path)
                           : known.failed_under != digest_of(load.request.read) || !holds_bad_files(load.options()));
  is_due ? static_cast<void>(load.held.erase(file.path)) : warn_of_held(load, file.path, known.failure);
  return is_due;
}

/// Tells whether a version with other bytes is loaded under a name that has had a file.
bool takes_next_version(const LoadContext& load, const FileRecord& known) {
  return loader_options(load.options()).allow_overwrites || known.state == Ingestion::skipped_corrupted ||
         known.state == Ingestion::skipped_link || known.archive_micros != 0;
}

}  // namespace

bool is_held_when_changed(const LoadContext& load, const FileRecord& known) {
  return (known.state == Ingestion::ingested || known.state == Ingestion::excluded) &&
         known.archive_mode == CleanSource::off && !takes_next_version(load, known);
}

void release(LoadContext& load, FileRecord known, std::vector<FileRecord>& changed) {
  load.held.erase(known.file.path);
  known.failure.clear();
  known.failed_under = 0;
  changed.push_back(std::move(known));
  load.has_older_files_to_clean = true;
}

Result<bool> is_settled_file_due(LoadContext& load, const StoredFile& file, FileRecord known,
                                 std::vector<FileRecord>& changed) {
  const bool takes_next = takes_next_version(load, known);
  if (takes_next && !have_one_size_and_time(known.file, file)) return true;
  FileRecord as_changed = known;
  hold_as_changed(as_changed, file);
  // A version that was found to differ is not read again for that.
  const bool is_known_to_differ = is_held(known) && known.failed_under == as_changed.failed_under;
  WIDEN_ASSIGN(const bool is_same, is_known_to_differ ? false : has_recorded_content(*load.source, known, file));
  if (!is_same && !takes_next) {
    warn_of_held(load, file.path, as_changed.failure);
    if (!is_known_to_differ) changed.push_back(std::move(as_changed));
    return false;
  }
  if (!is_same) {
    load.held.erase(file.path);
    return true;
  }
  known.file = file;
  release(load, std::move(known), changed);
  return false;
}

Result<bool> is_due(LoadContext& load, const StoredFile& file, const FileRecord& known,
                    std::vector<FileRecord>& changed) {
  if (known.state == Ingestion::unfinished || known.state == Ingestion::skipped_missing) return true;
  if (known.state == Ingestion::failed) return is_held_file_due(load, file, known);
  // A batch looks at its local files once more, and trusts what this round has found in a store.
  if (known.state == Ingestion::pending) return is_in_store(file.path) && !is_same_version(known.file, file);
  if (known.archive_mode != CleanSource::off) {
    // Once cleanSource has taken the old file away this is another, whatever its size and time.
    Result<bool> is_another = is_being_cleaned(known) ? was_taken_away(*load.source, known, file) : true;
    if (!is_another || *is_another) return is_another;
  }
  // The record of an object that an earlier release loaded gets its tag.
  const bool lacks_tag = known.file.tag.empty() && !file.tag.empty() && is_in_store(file.path);
  if (is_same_version(known.file, file) && !is_held(known) && !lacks_tag) return false;
  return is_settled_file_due(load, file, known, changed);
}

}}}  // namespace widen
