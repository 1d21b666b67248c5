// What becomes of a file that is found under a path that has a record.
#pragma once

#include <vector>

#include "loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool is_held_when_changed(const LoadContext& load, const FileRecord& known);

/// Saves the record of a file that was loaded or excluded as one that is not held.
void release(LoadContext& load, FileRecord known, std::vector<FileRecord>& changed);

/// This asks for a file that was loaded, excluded or skipped. A record that has to change is added to `changed`.
Result<bool> is_settled_file_due(LoadContext& load, const StoredFile& file, FileRecord known,
                                 std::vector<FileRecord>& changed);

Result<bool> is_due(LoadContext& load, const StoredFile& file, const FileRecord& known,
                    std::vector<FileRecord>& changed);

}}}  // namespace widen
