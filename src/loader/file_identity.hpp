// Whether a file that the source has now is the one that a record stands for.
#pragma once

#include <cstdint>
#include <optional>

#include "io/content_hash.hpp"
#include "widen/adapters/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::int64_t> complete_locally(ContentHash& content, const StoredFile& file);

/// Reads the first bytes of that version of a file for their hash. It gives none if they cannot be read, so that the
/// caller knows no more than before; only a fault that may pass is an error.
Result<std::optional<std::int64_t>> content_of(FileSource& source, const StoredFile& file, std::uint64_t size);

/// Tells whether the file at a record's path has the bytes that it had then, although it may have been touched or
/// stored again.
Result<bool> has_recorded_content(FileSource& source, const FileRecord& record, const StoredFile& now);

/// This is for a record that `is_being_cleaned`: whether cleanSource did take the old file away, so that `now` is the
/// next one.
Result<bool> was_taken_away(FileSource& source, const FileRecord& record, const StoredFile& now);

/// The record stays that of the version that was loaded, so that the hold ends if that one is put back.
void hold_as_changed(FileRecord& record, const StoredFile& now);

}}}  // namespace widen
