// Which files in a table's folder are the table's own, and which of them no version needs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "delta/log.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The files in the table's folder, but for those behind a link and those of another table inside it.
Result<std::vector<StoredFile>> files_inside(const DeltaLog& log);

/// Gives what is left of a file's name whichever way a store or a log spells it: in any letter case, encoded or not,
/// and with or without the dots at its end.
std::string bare_name(std::string_view path);

/// Files that left the table, or never joined it, before the time given.
///
/// A listing may spell a file otherwise than the log does: Azure drops the dot of `Acme Inc.`, a file system may change
/// letter case, and a log may have another form of the table's URL. So a file of the log that the listing does not show
/// keeps every file with its name.
std::vector<std::string> unneeded_files(const DeltaLog& log, const std::vector<StoredFile>& files,
                                        std::int64_t before_millis);

/// The folders that this leaves empty go too.
Status remove_files(Storage& storage, const std::string& root, const std::vector<std::string>& paths);

}}}  // namespace widen
