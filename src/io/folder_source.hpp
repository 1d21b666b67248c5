// A folder, a glob or one file, local or in an object store, as a source of files. Every command lists its files
// through this.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/glob.hpp"
#include "io/notifications.hpp"
#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds what a source has said of each path.
using Looks = std::vector<std::pair<std::string, Result<std::optional<StoredFile>>>>;

/// Asks a source about each path, and a store about several at once. It stops at the first error that `is_borne`
/// refuses.
Result<Looks> look_at_each(FileSource& source, const std::set<std::string>& paths,
                           const std::function<bool(const Error&)>& is_borne);

class FolderSource final : public FileSource {
 public:
  FolderSource(std::shared_ptr<Storage> storage, const Options& options, std::vector<std::string> left_out);

  /// If it is set, a listing tells it of each local entry that cannot be looked at, and gives the others.
  std::function<void(const Error&)> on_unreadable;

  /// With `resolves_links`, paths are absolute and lead through no link down to the root, so that a file is known again
  /// from any working folder. Otherwise they begin as the location is spelled.
  Status locate(const std::string& location, bool resolves_links);

  bool is_glob() const { return is_glob_; }

  /// Tells whether a listing would give a file at this path.
  bool takes(const std::string& path) const;

  /// Gives the part below the root of a path that the source gave.
  std::string_view below_root(const std::string& path) const;

  /// Folder by folder, by name; but the choices of a pattern's braces in their own order.
  void sort(std::vector<StoredFile>& files) const;

  bool is_named(const StoredFile& file) const override;

  std::string root() const override { return root_; }

  Result<std::vector<StoredFile>> list() override;

  Result<std::vector<StoredFile>> changes() override;

  Result<std::optional<StoredFile>> find(const std::string& path) override;

  /// Gives the files that are there, and that a listing would give. The paths must match the pattern.
  Result<std::vector<StoredFile>> find_all(const std::set<std::string>& paths);

  bool is_whole(const StoredFile& file) override;

  Result<LocalFile> fetch(const std::string& path) override { return storage_->fetch(path); }
  RangeReader ranges(const StoredFile& file) override { return storage_->ranges(file); }
  Result<bool> take_away(const StoredFile& file, const std::string& to) override;

 private:
  static bool takes_all(std::string_view /*path*/) { return true; }

  /// Keys that are limited to `in/*` may not ask whether `in` itself is an object. If they may list below it, it is
  /// taken for a folder.
  Result<std::optional<StoredFile>> find_location(const std::string& location);

  /// A folder without files may really be the one object that `find_location` was refused. Its own folder then shows
  /// it.
  Status check_no_refused_file();

  /// Waits until an object is old enough to be read, or gives false if that would take long. Each read checks that the
  /// object is still the listed one, and so finds out whether it has stayed as it was meanwhile.
  ///
  /// Azure shows a file while it is written. An object without a tag cannot be told from another of the same second.
  bool lets_settle(const StoredFile& file) const;

  Result<std::vector<StoredFile>> list_locally(std::function<void(const std::string&)> on_folder) const;

  Glob::Match match(const std::string& path) const;

  bool matches(const std::string& path) const { return pattern_->match(below_root(path), true).has_value(); }

  /// Tells whether the source takes a file at this path, which matches.
  bool covers(const std::string& path) const;

  /// A folder that the pattern cannot match is not entered.
  Result<std::vector<StoredFile>> list_in(Storage& storage) const;

  std::shared_ptr<Storage> storage_;
  std::chrono::milliseconds backfill_interval_;
  std::chrono::milliseconds settle_time_;
  bool may_notify_;
  std::vector<std::string> left_out_;
  std::string root_;
  std::string only_file_;
  std::string prefix_;  ///< This is what stands before a path from below the root.
  bool is_glob_ = false;
  Result<Glob> pattern_ = Glob();
  std::optional<Notifications> notifications_;
  std::chrono::steady_clock::time_point next_backfill_;
  std::set<std::string> unfinished_;
  /// The look at the location was refused with this, while that is not known to be a folder.
  std::optional<Error> refusal_;
  std::atomic<std::int64_t> looked_micros_ = now_micros();  ///< This is when the store last told of its files.
};

Result<std::shared_ptr<FolderSource>> open_folder(const std::string& location, const Options& options,
                                                  const Libraries& libraries, std::vector<std::string> left_out,
                                                  bool resolves_links);

}}}  // namespace widen
