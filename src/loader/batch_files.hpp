// The list of one micro-batch's files, from which those that cannot be read are set aside.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/input_file.hpp"
#include "loader/holding.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A sum, so that the order of the files does not matter. It has 52 bits, which every reader of JSON keeps.
std::int64_t digest_of(const std::vector<FileRecord>& records);

Error checkpoint_mismatch(const std::string& problem);

/// The oldest, up to the limits of a batch.
Result<std::vector<FileRecord>> next_pending(LoadContext& load);

class BatchFiles {
 public:
  BatchFiles(LoadContext& load, std::vector<FileRecord> chosen) : records(std::move(chosen)), load_(load) {}

  std::vector<FileRecord> records;
  /// This tells whether sound files may be left to the next batch, when so many are bad that trying all again each time
  /// would not do.
  bool may_shrink = false;

  /// Saves the list and calls `take`, until that succeeds or no file is left. After a failure, and if the list
  /// `may_change`, the files that are at fault leave it as far as the options allow.
  Status offer(const std::function<Status()>& take, const std::function<bool()>& may_change);

  /// Until this is called, a file that has changed since it was found is taken as it is now.
  void let_changed_files_wait() { changed_files_wait_ = true; }

  InputFiles inputs();

  /// They all get one time, by which they can be found again.
  Status mark_ingested();

 private:
  /// An object is not fetched again for its hash, since its tag tells most of what that would.
  std::optional<std::int64_t> loaded_content(const StoredFile& file);

  Status save_list();

  void set_aside(FileRecord record, Ingestion state);

  /// Brings the list up to date with the source. It gives true if any file was not as it had been found.
  Result<bool> look_again();

  Status set_corrupt_files_aside();

  /// Holds each file that has such an error when it is read by itself. The batch would otherwise start over for each.
  Status hold_all_with(const std::string& error_class);

  /// The later half waits for the next batch.
  void halve();

  /// Takes the file that caused an error out of the batch, or gives the error back.
  Status hold_bad_file(Error error);

  FileFormat format() const { return load_.options().format.value_or(load_.position.format.value_or(FileFormat::csv)); }

  LoadContext& load_;
  std::vector<FileRecord> set_aside_;
  std::map<std::string, std::shared_ptr<ContentHash>> hashes_;  ///< They are kept by path.
  std::map<std::string, int> failures_;                         ///< They are counted by the class of the error.
  bool changed_files_wait_ = false;
  bool has_shrunk_ = false;
  bool has_met_outage_ = false;
};

}}}  // namespace widen
