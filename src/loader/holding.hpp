// onBadFile=hold: which errors are the fault of one file, and what is kept of a file that has one.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool holds_bad_files(const Options& options);

/// Stands for all that decides whether a file can be read. Checkpoints store it.
std::int64_t digest_of(const ReadRequest& request);

/// Tells whether some rows of a batch have caused it, without the error knowing their file.
bool is_about_rows(const Error& error);

/// Tells whether a file has it whatever the other files of its batch are, and whatever the schema is.
bool is_of_the_file_alone(const Error& error);

void warn_of_held(LoadContext& load, const std::string& path, const std::string& failure);

bool waits_for_retry(const LoadContext& load, const std::string& path);

/// Tells whether the file that an error names is the one at this path, or a member of it.
bool is_or_holds(const std::string& path, const std::string& file);

FileRecord held(LoadContext& load, FileRecord record, Error error);

/// Tells whether a file that the source would not describe is held, so that the others go on. An outage ends the round.
bool holds_unseen(const LoadContext& load, const Error& error);

/// The files that are at these paths. One that the source will not describe is held, as far as the options allow.
Result<std::vector<StoredFile>> find_or_hold(LoadContext& load, const std::set<std::string>& wanted);

/// Gives the error that ends a single run which has left files behind.
Status check_none_held(const LoadContext& load);

}}}  // namespace widen
