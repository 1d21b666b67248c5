// One change to a table: the files that it writes and removes, and its commit, which is tried again after a conflict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "delta/column_mapping.hpp"
#include "delta/file_reader.hpp"
#include "delta/filled_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Transaction {
 public:
  explicit Transaction(DeltaLog& table_log)
      : log(table_log), protocol(log.snapshot().protocol), metadata(with_true_mapping(log.snapshot().metadata)) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  DeltaLog& log;
  // The table as it will be after the commit. A change edits these in place.
  Protocol protocol;
  Metadata metadata;
  std::map<std::string, AppVersion> apps;
  std::vector<std::string> notices;  ///< These are told after the commit.
  CommitInfo info;                   ///< The commit adds the counts of files, and of the rows that were written.
  /// This is for a change that depends on more than the commit knows of: whether another writer's commit spoils it.
  std::function<bool(const Actions&)> is_spoiled_by;
  bool writes_input = false;  ///< Its new rows come from files, and so have texts as those spell them.

  bool is_new() const { return log.snapshot().version < 0; }

  /// The change depends on the table's rows, and so cannot be committed after another writer has changed any file.
  void mark_read() { has_read_ = true; }

  /// The files that were there and still are. Asking marks the table as read.
  std::vector<DataFile> old_files();

  /// The files that the table would have if it were committed now.
  std::vector<DataFile> current_files();

  Result<Rows> read(std::vector<DataFile> files) const { return DataFileReader::open(log, metadata, std::move(files)); }

  /// The rows go to the table's columns by name. Their types must be settled already.
  Status write(const Rows& rows, RowsAre origin = RowsAre::added);

  /// Writes the rows of some of the table's files again, as they are and in few files.
  Status rewrite(const std::vector<DataFile>& files);

  /// Replaces one of the `current_files` by one that lacks the marked rows.
  Status rewrite_without(const DataFile& file, const std::vector<bool>& is_left_out);

  Status remove(DataFile file, bool changes_data = true);

  Status remove_all();

  /// Adds a file that is there already: one of an earlier version, or one from `hand_over`.
  void add(DataFile file);

  /// The files that it has written so far, which it will then neither commit nor discard.
  std::vector<DataFile> hand_over();

  std::size_t files_written() const { return written_.size(); }

  /// Adds a file of the table again with other partition values. Its rows stay as they are.
  void restate(DataFile file);

  /// Adds it again with other statistics.
  void restate_statistics(const DataFile& file, std::string stats);

  /// After `restate`, some readers fail on the file's earlier entry in the log. A log checkpoint hides that from them.
  bool wants_log_checkpoint() const { return log.is_log_checkpoint_due() || has_respelled_; }

  /// Gives false if another writer has changed what this depends on, so that all must be done again.
  Result<bool> commit();

  /// Deletes the files that it wrote, unless a commit may name them. It tries all, and gives the first failure.
  Status discard();

 private:
  Status check_takes_changes() const;

  static Error unclear_commit(Error error);

  /// Reads the new protocol and metadata as the next run will, so that no commit locks widen out of the table.
  Status check_opens_again() const;

  Actions collect();

  CommitInfo described() const;

  /// widen does not carry a row's id over into another file. The protocol allows that, if the commit says so.
  void note_row_tracking(CommitInfo& about);

  bool conflicts_with(const Actions& other) const;

  std::vector<DataFile> written_;
  std::vector<DataFile> added_;
  std::vector<DataFile> superseded_;  ///< It has written these, and then replaced them.
  std::set<std::string> copies_;      ///< These paths are of written files whose rows do not come from the input.
  std::map<std::string, DataFile> removed_;
  std::map<std::string, DataFile> restated_;
  std::uint64_t written_rows_ = 0;
  bool has_read_ = false;
  bool has_respelled_ = false;
  bool may_be_committed_ = false;
};

std::string left_for_vacuum(const Error& error);

using Notify = std::function<void(const std::string&)>;

/// Runs `change` on the latest version and commits what it did, as often as conflicts make necessary.
Status transact(DeltaLog& log, const std::string& operation, const Notify& notify,
                const std::function<Status(Transaction&)>& change);

}}}  // namespace widen
