// Storage in S3, Azure or GCS, with as few requests as each step allows.
#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/arrow/store_client.hpp"
#include "widen/adapters/io/storage.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Several threads may use it at once.
class ObjectStorage final : public Storage, public std::enable_shared_from_this<ObjectStorage> {
 public:
  explicit ObjectStorage(std::shared_ptr<StoreClient> client) : wording_(client->wording), client_(std::move(client)) {}

  Result<std::vector<StoredFile>> list(const std::string& given, const PathFilter& is_wanted) override {
    const std::string folder = without_last_slash(given);
    const StoreUrl url(folder);
    arrow::Result<std::vector<StoredFile>> files = request(url, [&](StoreClient& to) { return to.list(url); });
    WIDEN_TRY(outcome(files.status(), "list it", folder));
    std::erase_if(*files, [&](const StoredFile& file) {
      return !is_below(file.path, folder) || !is_wanted(std::string_view(file.path).substr(folder.size() + 1));
    });
    return *std::move(files);
  }

  Result<std::optional<StoredFile>> find(const std::string& path) override {
    const StoreUrl url(path);
    if (url.key.empty() || url.key.ends_with('/')) return std::optional<StoredFile>();
    const arrow::Result<StoredFile> file = request(url, [&](StoreClient& to) { return to.describe(url); });
    if (is_fault(file.status(), StoreFault::no_object) || is_fault(file.status(), StoreFault::no_bucket))
      return std::optional<StoredFile>();
    WIDEN_TRY(outcome(file.status(), "open it", path));
    return std::optional(*file);
  }

  Result<std::optional<std::string>> read(const std::string& path) override {
    std::string bytes;
    const Status got = download(path, [&](std::string_view more) {
      bytes += more;
      return Status();
    });
    if (!got && got.error() == no_such_file(path)) return std::optional<std::string>();
    WIDEN_TRY(got);
    return std::optional(std::move(bytes));
  }

  /// For the files of a table, which never change.
  Result<LocalFile> fetch(const std::string& path) override {
    WIDEN_ASSIGN(Draft copy, temporary_draft());
    WIDEN_TRY(download(path, [&](std::string_view bytes) { return copy.file.write(bytes); }));
    WIDEN_TRY(copy.file.close());
    return copy.name;
  }

  RangeReader ranges(const StoredFile& file) override {
    const auto first = std::make_shared<FirstLook>();
    return [self = shared_from_this(), file, first](std::uint64_t offset, std::span<char> space) {
      return self->read_unchanged(file, *first, offset, space);
    };
  }

  Result<Draft> draft(const std::string& /*path*/) override { return temporary_draft(); }

  /// The copy and the deletion are on condition. Some stores ignore that of a deletion, so a look comes between the
  /// two.
  Result<bool> take_away(const StoredFile& file, const std::string& to) override {
    const StoreUrl url(file.path);
    if (!to.empty()) {
      const arrow::Status copied = request(url, [&](StoreClient& client) { return client.copy(file, StoreUrl(to)); });
      if (is_fault(copied, StoreFault::condition_unmet) || is_fault(copied, StoreFault::no_object)) return false;
      WIDEN_TRY(outcome(copied, "move it", file.path));
    }
    WIDEN_ASSIGN(const std::optional<StoredFile> now, find(file.path));
    if (!now) return true;
    // Once the copy is made, an object that has taken the old one's place is the next delivery.
    if (!is_same_version(*now, file)) return !to.empty();
    arrow::Status erased = erase(file);
    if (is_fault(erased, StoreFault::not_implemented)) erased = erase({file.path});
    if (is_fault(erased, StoreFault::condition_unmet)) return !to.empty();
    WIDEN_TRY(outcome(erased, "delete it", file.path));
    return true;
  }

  Status remove(const std::string& path) override { return outcome(erase({path}), "delete it", path); }

  /// A store that ignores the condition answers as if it had held. So it must be seen to refuse a second file.
  Status check_creates(const std::string& folder) override {
    const StoreClient::Creates way = client()->creates;
    if (way == StoreClient::Creates::by_looking_first || has_refused_) return {};
    if (way == StoreClient::Creates::not_at_all)
      return not_atomic(folder, "Without the clouds' own libraries, which widen::add_cloud adds, a write to S3");
    const std::string path = folder + "/_probe";
    WIDEN_ASSIGN(const Draft probe, draft_of(path, "widen writes this twice, to see the store refuse it.\n"));
    for (int attempt = 0; attempt < 2 && !has_refused_; ++attempt) {
      const arrow::Status placed = put(probe, path, true);
      if (is_fault(placed, StoreFault::not_implemented)) break;
      has_refused_ = is_fault(placed, StoreFault::condition_unmet);
      if (!has_refused_) WIDEN_TRY(outcome(placed, "write it", path));
    }
    return has_refused_ ? Status() : not_atomic(folder, "The store has no conditional writes. A write to it");
  }

 private:
  /// For a file whose tag was not known.
  struct FirstLook {
    std::once_flag once;
    Result<std::optional<StoredFile>> file = std::optional<StoredFile>();
  };

  static Error not_atomic(const std::string& place, const std::string& subject) {
    Error error = usage_error(errors::delta_s3_single_writer,
                              subject + " is not atomic, so two writers could lose each other's rows",
                              cloud_of(place) == Cloud::s3 ? "Set s3.singleWriter=true if nothing else writes there"
                                                           : "Write to a store that has them");
    error.file = place;
    return error;
  }

  Status outcome(const arrow::Status& status, const std::string& action, const std::string& path) const {
    if (!is_fault(status, StoreFault::no_bucket)) return wording_.outcome(status, action, path);
    return input_error(errors::path_not_found, "There is no bucket or container " + cited(StoreUrl(path).bucket),
                       "Check the path, the account and the endpoint", path);
  }

  std::shared_ptr<StoreClient> client() {
    const std::lock_guard lock(mutex_);
    return client_;
  }

  /// Until a request has gone through, a failure may mean that the bucket is in another region.
  template <class Call>
  auto request(const StoreUrl& url, Call call) -> decltype(call(std::declval<StoreClient&>())) {
    const std::shared_ptr<StoreClient> first = client();
    auto answer = without_exceptions([&] { return call(*first); });
    const arrow::Status status = arrow::ToStatus(answer);
    if (status.ok() || is_fault(status, StoreFault::no_object)) has_region_ = true;
    if (has_region_ || is_fault(status, StoreFault::passing)) return answer;
    const std::shared_ptr<StoreClient> nearer = first->for_region_of(url.bucket);
    if (!nearer) return answer;
    const std::lock_guard lock(mutex_);
    client_ = nearer;
    return without_exceptions([&] { return call(*nearer); });
  }

  Result<std::size_t> read_range(const StoredFile& file, std::uint64_t offset, std::span<char> space) {
    const arrow::Result<std::int64_t> size = request(
        StoreUrl(file.path), [&](StoreClient& to) { return to.read(file, static_cast<std::int64_t>(offset), space); });
    if (is_fault(size.status(), StoreFault::no_object)) return no_such_file(file.path);
    if (is_fault(size.status(), StoreFault::past_the_end)) return 0;
    WIDEN_TRY(outcome(size.status(), "read it", file.path));
    return static_cast<std::size_t>(*size);
  }

  /// Asks for more than a file of the log has, so that it takes one request whether it is there or not.
  Status download(const std::string& path, const std::function<Status(std::string_view)>& sink) {
    std::string space(std::size_t{1} << 20U, '\0');
    for (std::uint64_t offset = 0;; space.resize(std::size_t{16} << 20U)) {
      WIDEN_ASSIGN(const std::size_t size, read_range({path}, offset, space));
      WIDEN_TRY(sink({space.data(), size}));
      if (size < space.size()) return {};
      offset += size;
    }
  }

  /// A range is good if the file is still the listed one after it was read. Without a tag that does not keep the ranges
  /// of two versions apart, so such a file needs a look before the first too, if it takes several.
  Status read_unchanged(const StoredFile& file, FirstLook& first, std::uint64_t offset, std::span<char> space) {
    if (file.tag.empty() && space.size() < file.size) std::call_once(first.once, [&] { first.file = find(file.path); });
    WIDEN_TRY(first.file);
    WIDEN_ASSIGN(const std::size_t size, read_range(file, offset, space));
    WIDEN_ASSIGN(const std::optional<StoredFile> now, find(file.path));
    const bool is_same =
        size == space.size() && now && is_same_version(*now, file) && is_same_version(*now, first.file->value_or(file));
    return is_same ? Status() : changed_while_read(file.path);
  }

  arrow::Status put(const Draft& draft, const std::string& path, bool must_be_absent) {
    const StoreUrl url(path);
    return request(url, [&](StoreClient& to) { return to.put(url, *draft.name, must_be_absent); });
  }

  /// It is no error if the object is gone already.
  arrow::Status erase(const StoredFile& file) {
    const arrow::Status erased = request(StoreUrl(file.path), [&](StoreClient& to) { return to.erase(file); });
    return is_fault(erased, StoreFault::no_object) ? arrow::Status::OK() : erased;
  }

  Result<bool> place(const Draft& draft, const std::string& path, bool replaces) override {
    WIDEN_TRY(draft.file.sync());  // A file system may report a failed write only now.
    const bool is_conditional = !replaces && client()->creates == StoreClient::Creates::by_condition;
    WIDEN_ASSIGN(const std::optional<StoredFile> there,
                 replaces || is_conditional ? std::optional<StoredFile>() : find(path));
    if (there) return false;
    const arrow::Status placed = put(draft, path, is_conditional);
    if (is_conditional && is_fault(placed, StoreFault::condition_unmet)) return false;
    WIDEN_TRY(outcome(placed, "write it", path));
    return true;
  }

  Status make_lasting(const std::string& /*path*/) override { return {}; }

  StoreWording wording_;
  std::mutex mutex_;
  std::shared_ptr<StoreClient> client_;
  std::atomic<bool> has_region_ = false;
  std::atomic<bool> has_refused_ = false;
};

}}}  // namespace widen
