// Storage in S3, Azure or GCS, with as few requests as each step allows.
#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/storage.hpp"
#include "plugins/arrow/store_client.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Several threads may use it at once.
class ObjectStorage final : public Storage, public std::enable_shared_from_this<ObjectStorage> {
 public:
  explicit ObjectStorage(std::shared_ptr<StoreClient> client) : wording_(client->wording), client_(std::move(client)) {}

  Result<std::vector<StoredFile>> list(const std::string& given, const PathFilter& is_wanted) override;

  Result<std::optional<StoredFile>> find(const std::string& path) override;

  Result<std::optional<std::string>> read(const std::string& path) override;

  /// This is for the files of a table, which never change.
  Result<LocalFile> fetch(const std::string& path) override;

  RangeReader ranges(const StoredFile& file) override;

  Result<Draft> draft(const std::string& /*path*/) override { return temporary_draft(); }

  /// The copy and the deletion are on condition. Some stores ignore that of a deletion, so a look comes between the
  /// two.
  Result<bool> take_away(const StoredFile& file, const std::string& to) override;

  Status remove(const std::string& path) override { return outcome(erase({path}), "delete it", path); }

  /// A store that ignores the condition answers as if it had held. So it must be seen to refuse a second file.
  Status check_creates(const std::string& folder) override;

 private:
  /// This is for a file whose tag was not known.
  struct FirstLook {
    std::once_flag once;
    Result<std::optional<StoredFile>> file = std::optional<StoredFile>();
  };

  static Error not_atomic(const std::string& place, const std::string& subject);

  Status outcome(const arrow::Status& status, const std::string& action, const std::string& path) const;

  std::shared_ptr<StoreClient> client();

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

  Result<std::size_t> read_range(const StoredFile& file, std::uint64_t offset, std::span<char> space);

  /// Asks for more than a file of the log has, so that it takes one request whether it is there or not.
  Status download(const std::string& path, const std::function<Status(std::string_view)>& sink);

  /// A range is good if the file is still the listed one after it was read. Without a tag that does not keep the ranges
  /// of two versions apart, so such a file needs a look before the first too, if it takes several.
  Status read_unchanged(const StoredFile& file, FirstLook& first, std::uint64_t offset, std::span<char> space);

  arrow::Status put(const Draft& draft, const std::string& path, bool must_be_absent);

  /// It is no error if the object is gone already.
  arrow::Status erase(const StoredFile& file);

  Result<bool> place(const Draft& draft, const std::string& path, bool replaces) override;

  Status make_lasting(const std::string& /*path*/) override { return {}; }

  StoreWording wording_;
  std::mutex mutex_;
  std::shared_ptr<StoreClient> client_;
  std::atomic<bool> has_region_ = false;
  std::atomic<bool> has_refused_ = false;
};

}}}  // namespace widen
