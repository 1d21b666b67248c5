// cleanSource: moves or deletes the files whose rows have been in the table for long enough.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status check_cleaning(const Options& options, const std::string& root);

/// A file's record first says what is about to happen to it, and then that it has happened. After a kill between the
/// two, the next file under its name can therefore be told from it.
class SourceCleaner {
 public:
  void note_commit(const LoadContext& load);

  /// Looks at the records only when one can be due, and then only at those that it has not passed yet.
  Status run(LoadContext& load);

 private:
  static constexpr std::int64_t retry_micros = 60'000'000;
  static inline const CommitOrder start{INT64_MIN, ""};

  static std::int64_t retention(const LoadContext& load);

  Status clean(LoadContext& load, std::vector<FileRecord> due);

  void leave_for_later(LoadContext& load, const Error& error);

  static void give_up(FileRecord& record);

  /// Writes into the record what is to happen, or that the file is gone already. It gives false if the file stays as it
  /// is.
  Result<bool> plan(const LoadContext& load, FileRecord& record);

  /// A move in a store may have ended between its copy and its deletion. The next attempt then takes the same name.
  static Result<bool> is_own_copy(FileSource& source, const FileRecord& record, const std::string& path);

  /// Only if the loader has taken it away is the next file under its name sure to be another.
  Status note_as_gone(const LoadContext& load, FileRecord& record) const;

  static Status carry_out(FileSource& source, FileRecord& record);

  struct Names {
    std::optional<StoredFile> last_taken;
    std::string free;
  };

  /// `a.csv`, then `a-1.csv`: an earlier file of the same name is never replaced. The number is found by doubling and
  /// halving, since a feed may deliver under one name for years.
  Result<Names> names_for(const LoadContext& load, const FileRecord& record) const;

  CommitOrder done_up_to_ = start;
  std::int64_t next_due_ = 0;
  std::int64_t next_retry_ = INT64_MAX;
  /// These destinations are planned, and so are not free although nothing is there yet.
  std::set<std::string> destinations_;
};

}}}  // namespace widen
