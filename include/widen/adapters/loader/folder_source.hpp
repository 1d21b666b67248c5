// A folder, a glob or one file, local or in S3, as the loader's source.
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/io/file_filter.hpp"
#include "widen/adapters/io/file_source.hpp"
#include "widen/adapters/io/libraries.hpp"
#include "widen/adapters/loader/notifications.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

class FolderSource final : public FileSource {
 public:
  FolderSource(std::shared_ptr<Storage> storage, const Options& options, std::vector<std::string> left_out)
      : storage_(std::move(storage)),
        backfill_interval_(options.backfill_interval),
        may_notify_(options.use_notifications),
        left_out_(std::move(left_out)) {}

  Status locate(const std::string& location) {
    const Result<std::optional<StoredFile>> file = storage_->find(location);
    WIDEN_TRY(file);
    const std::size_t wildcard = location.find_first_of("*?[{");
    if (*file) {
      root_ = canonical_location(location.substr(0, location.rfind('/') + 1) + (is_s3(location) ? "" : "."));
      only_file_ = (root_ + "/").append(base_name(location));
    } else if (wildcard != std::string::npos && ::access(location.c_str(), F_OK) != 0) {
      const std::size_t start = location.rfind('/', wildcard) + 1;
      root_ = canonical_location(start == 0 ? "." : location.substr(0, start));
      pattern_ = Glob(std::string_view(location).substr(start, location.find_last_not_of('/') + 1 - start));
    } else {
      root_ = canonical_location(location);
    }
    std::erase_if(left_out_, [this](const std::string& folder) { return !is_below(folder, root_); });
    may_notify_ = may_notify_ && !is_s3(root_) && only_file_.empty();
    return is_s3(root_) || ::access(root_.c_str(), R_OK) == 0 ? Status() : io_error("open it", location);
  }

  /// Whether the source would take a file at this path.
  bool covers(const std::string& path) const {
    if (!only_file_.empty()) return path == only_file_;
    return is_below(path, root_) && pattern_.matches(path.c_str() + root_.size() + 1) &&
           std::none_of(left_out_.begin(), left_out_.end(),
                        [&](const std::string& folder) { return is_below(path, folder); });
  }

  std::string root() const override { return root_; }

  Result<std::vector<StoredFile>> list() override {
    return only_file_.empty() ? list_in(*storage_) : find_all({only_file_});
  }

  Result<std::vector<StoredFile>> changes() override {
    std::set<std::string> paths = std::exchange(unfinished_, {});
    if (!may_notify_) return list();
    const auto now = std::chrono::steady_clock::now();
    // Only a listing shows whether a link leads to a file that has another path here.
    const auto is_direct = [](const std::string& path) { return canonical_location(path) == path; };
    if (notifications_ && notifications_->drain(is_wanted, paths) && now < next_backfill_ &&
        std::all_of(paths.begin(), paths.end(), is_direct))
      return find_all(paths);
    if (!notifications_) notifications_.emplace();
    // Each folder is watched before it is read, so that no file slips between the two.
    bool is_watched = false;
    bool has_gaps = false;
    LocalStorage watching;
    watching.on_folder = [&](const std::string& folder) {
      (notifications_->watch(folder) ? is_watched : has_gaps) = true;
    };
    Result<std::vector<StoredFile>> files = list_in(watching);
    next_backfill_ = files && is_watched && !has_gaps ? now + backfill_interval_ : now;
    return files;
  }

  Result<std::optional<StoredFile>> find(const std::string& path) override { return storage_->find(path); }

  bool is_whole(const StoredFile& file) override {
    if (is_s3(root_) || !is_being_written(file)) return true;
    unfinished_.insert(file.path);
    return false;
  }

  Result<LocalFile> fetch(const std::string& path) override { return storage_->fetch(path); }
  Status move(const std::string& from, const std::string& to) override { return storage_->move(from, to); }
  Status remove(const std::string& path) override { return storage_->remove(path); }

 private:
  static bool is_wanted(std::string_view name) { return !is_passed_over(name); }

  Result<std::vector<StoredFile>> list_in(Storage& storage) const {
    Result<std::vector<StoredFile>> files = storage.list(root_, is_wanted);
    if (files) std::erase_if(*files, [this](const StoredFile& file) { return !covers(file.path); });
    return files;
  }

  Result<std::vector<StoredFile>> find_all(const std::set<std::string>& paths) {
    std::vector<StoredFile> files;
    for (const std::string& path : paths) {
      const Result<std::optional<StoredFile>> file = find(path);
      WIDEN_TRY(file);
      if (*file && covers(path)) files.push_back(**file);
    }
    return files;
  }

  std::shared_ptr<Storage> storage_;
  std::chrono::milliseconds backfill_interval_;
  bool may_notify_;
  std::vector<std::string> left_out_;
  std::string root_;
  std::string only_file_;
  Glob pattern_{""};
  std::optional<Notifications> notifications_;
  std::chrono::steady_clock::time_point next_backfill_;
  std::set<std::string> unfinished_;
};

}  // namespace detail

/// `left_out` names folders inside it that hold no input, such as the table.
inline Result<std::shared_ptr<FileSource>> open_source(const std::string& location, const Options& options,
                                                       const Libraries& libraries,
                                                       std::vector<std::string> left_out = {}) {
  const Result<std::shared_ptr<detail::Storage>> storage = detail::storage_for(location, options, libraries);
  WIDEN_TRY(storage);
  std::transform(left_out.begin(), left_out.end(), left_out.begin(), detail::canonical_location);
  const auto source = std::make_shared<detail::FolderSource>(*storage, options, std::move(left_out));
  WIDEN_TRY(source->locate(location));
  return std::shared_ptr<FileSource>(source);
}

}}  // namespace widen
