// Storage in S3, Azure or GCS, with as few requests as each step allows.
#pragma once

#include <arrow/util/io_util.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <ctime>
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

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Several threads may use it at once.
class ObjectStorage final : public Storage, public std::enable_shared_from_this<ObjectStorage> {
 public:
  explicit ObjectStorage(std::shared_ptr<StoreClient> client) : wording_(client->wording), client_(std::move(client)) {}

  Result<std::vector<StoredFile>> list(const std::string& folder, const PathFilter& is_wanted) override {
    const StoreUrl url(folder);
    const arrow::Result<arrow::fs::FileInfoVector> entries =
        request(url, [&](StoreClient& to) { return to.list(url); });
    if (lacks_bucket(entries.status())) return no_such_bucket(folder);
    WIDEN_TRY(wording_.outcome(entries.status(), "list it", folder));
    if (entries->empty() && !has_bucket_) WIDEN_TRY(check_bucket(url, folder));
    has_bucket_ = true;
    std::vector<StoredFile> files;
    for (const arrow::fs::FileInfo& entry : *entries) {
      if (!entry.IsFile() || !is_wanted(std::string_view(entry.path()).substr(url.path().size() + 1))) continue;
      // A listing may give milliseconds where a look at one object gives seconds, and the two must agree.
      const auto seconds = std::chrono::floor<std::chrono::seconds>(entry.mtime().time_since_epoch());
      files.push_back({url.bucket_url + entry.path().substr(url.bucket.size()),
                       static_cast<std::uint64_t>(entry.size()), std::chrono::microseconds(seconds).count()});
    }
    return files;
  }

  Result<std::optional<StoredFile>> find(const std::string& path) override {
    const Result<std::optional<Version>> found = look_at(path);
    WIDEN_TRY(found);
    return *found ? std::optional((*found)->file) : std::nullopt;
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
    Result<Draft> copy = temporary_draft();
    WIDEN_TRY(copy);
    WIDEN_TRY(download(path, [&](std::string_view bytes) { return copy->file.write(bytes); }));
    WIDEN_TRY(copy->file.close());
    return copy->name;
  }

  RangeReader ranges(const StoredFile& file) override {
    const auto first = std::make_shared<FirstLook>();
    return [self = shared_from_this(), file, first](std::uint64_t offset, std::span<char> space) {
      return self->read_unchanged(file, *first, offset, space);
    };
  }

  Result<Draft> draft(const std::string& /*path*/) override { return temporary_draft(); }

  Status move(const std::string& from, const std::string& to) override {
    const StoreUrl url(from);
    const auto copy = [&](StoreClient& client) -> arrow::Result<bool> {
      ARROW_RETURN_NOT_OK(client.files->CopyFile(url.path(), StoreUrl(to).path()));
      return true;
    };
    WIDEN_TRY(wording_.outcome(request(url, copy).status(), "move it", from));
    // Arrow waits for the end of a copy in Azure, but does not ask whether it failed.
    if (cloud_of(from) == Cloud::azure) {
      const Result<std::optional<StoredFile>> old = find(from);
      WIDEN_TRY(old);
      const Result<std::optional<StoredFile>> made = find(to);
      WIDEN_TRY(made);
      if (!*made || (*old && (*old)->size != (*made)->size))
        return wording_.outcome(arrow::Status::IOError("the copy is not whole"), "move it", from);
    }
    return remove(from);
  }

  Status remove(const std::string& path) override {
    const StoreUrl url(path);
    const auto erase = [&](StoreClient& client) -> arrow::Result<bool> {
      ARROW_RETURN_NOT_OK(client.erase(url));
      return true;
    };
    return wording_.outcome(request(url, erase).status(), "delete it", path);
  }

  /// A store that ignores the condition answers as if it had held. So it must be seen to refuse a second file.
  Status check_creates(const std::string& folder) override {
    const StoreClient::Creates way = client()->creates;
    if (way == StoreClient::Creates::by_looking_first || has_refused_) return {};
    if (way == StoreClient::Creates::not_at_all)
      return not_atomic(folder, "Without the clouds' own libraries, which widen::add_cloud adds, a write to S3");
    const std::string path = folder + "/_probe";
    const Result<Draft> probe = draft_of(path, "widen writes this twice, to see the store refuse it.\n");
    WIDEN_TRY(probe);
    for (int attempt = 0; attempt < 2 && !has_refused_; ++attempt) {
      const arrow::Result<bool> is_placed = put(*probe, path, true);
      if (mentions(is_placed.status(), {"NotImplemented", "(HTTP status 501"})) break;
      WIDEN_TRY(wording_.outcome(is_placed.status(), "write it", path));
      has_refused_ = !*is_placed;
    }
    return has_refused_ ? Status() : not_atomic(folder, "The store has no conditional writes. A write to it");
  }

 private:
  struct Version {
    StoredFile file;
    std::string tag;  ///< It tells two files apart that have one size and were written in one second.
  };

  struct FirstLook {
    std::once_flag once;
    Result<std::optional<Version>> version = std::optional<Version>();
  };

  static Error not_atomic(const std::string& place, const std::string& subject) {
    Error error = usage_error(errors::delta_s3_single_writer,
                              subject + " is not atomic, so two writers could lose each other's rows",
                              cloud_of(place) == Cloud::s3 ? "Set s3.singleWriter=true if nothing else writes there"
                                                           : "Write to a store that has them");
    error.file = place;
    return error;
  }

  static Error no_such_bucket(const std::string& path) {
    return input_error(errors::path_not_found, "There is no bucket or container " + cited(StoreUrl(path).bucket),
                       "Check the path, the account and the endpoint", path);
  }

  static bool lacks_bucket(const arrow::Status& status) {
    return mentions(status, {"Error NoSuchBucket", "Error NO_SUCH_BUCKET", "[ContainerNotFound]"});
  }

  static bool is_missing(const arrow::Status& status) {
    return arrow::internal::ErrnoFromStatus(status) == ENOENT ||
           mentions(status, {"Error NoSuchKey", "[BlobNotFound]", "[PathNotFound]"});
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
    if (answer.ok() || is_missing(answer.status())) has_region_ = true;
    if (has_region_ || may_pass(answer.status())) return answer;
    const std::shared_ptr<StoreClient> nearer = first->for_region_of(url.bucket);
    if (!nearer) return answer;
    const std::lock_guard lock(mutex_);
    client_ = nearer;
    return without_exceptions([&] { return call(*nearer); });
  }

  /// Arrow lists a missing bucket as an empty one. Keys may be good for the objects of a bucket and not for this
  /// question, so only a clear no counts.
  Status check_bucket(const StoreUrl& url, const std::string& path) {
    const arrow::Result<arrow::fs::FileInfo> bucket =
        request(url, [&](StoreClient& to) { return to.files->GetFileInfo(url.bucket); });
    return bucket.ok() && bucket->type() == arrow::fs::FileType::NotFound ? no_such_bucket(path) : Status();
  }

  /// Opening a file takes one request. Arrow's GetFileInfo would add a listing, to see whether it is a folder.
  Result<std::optional<Version>> look_at(const std::string& path) {
    const StoreUrl url(path);
    if (url.key.empty() || url.key.ends_with('/')) return std::optional<Version>();
    const arrow::Result<Version> version = request(url, [&](StoreClient& to) -> arrow::Result<Version> {
      ARROW_ASSIGN_OR_RAISE(const auto file, to.files->OpenInputFile(url.path()));
      ARROW_ASSIGN_OR_RAISE(const std::int64_t size, file->GetSize());
      ARROW_ASSIGN_OR_RAISE(const auto facts, file->ReadMetadata());
      const bool is_gcs = cloud_of(path) == Cloud::gcs;
      ARROW_ASSIGN_OR_RAISE(const std::string time, facts->Get(is_gcs ? "timeCreated" : "Last-Modified"));
      std::tm parts{};
      if (::strptime(time.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) == nullptr)
        return arrow::Status::IOError("the store gives the time ", time);
      return Version{{path, static_cast<std::uint64_t>(size), std::int64_t{::timegm(&parts)} * 1'000'000},
                     facts->Get(is_gcs ? "generation" : "ETag").ValueOr("")};
    });
    // In a hierarchical namespace of Azure, a folder is an object too.
    if (is_missing(version.status()) || mentions(version.status(), {"Not a regular file"}))
      return std::optional<Version>();
    WIDEN_TRY(wording_.outcome(version.status(), "open it", path));
    return std::optional(*version);
  }

  Result<std::size_t> read_range(const std::string& path, std::uint64_t offset, std::span<char> space) {
    const StoreUrl url(path);
    const arrow::Result<std::int64_t> size =
        request(url, [&](StoreClient& to) { return to.read(url, static_cast<std::int64_t>(offset), space); });
    if (lacks_bucket(size.status())) return no_such_bucket(path);
    if (mentions(size.status(), {"Error NoSuchKey", "[BlobNotFound]"})) has_bucket_ = true;
    if (is_missing(size.status())) return no_such_file(path);
    // The object is empty, or ends where the range begins.
    if (mentions(size.status(), {"(HTTP status 416", "[InvalidRange]", "(OUT_OF_RANGE:"})) return 0;
    WIDEN_TRY(wording_.outcome(size.status(), "read it", path));
    return static_cast<std::size_t>(*size);
  }

  /// Asks for more than a file of the log has, so that it takes one request whether it is there or not.
  Status download(const std::string& path, const std::function<Status(std::string_view)>& sink) {
    std::string space(std::size_t{1} << 20U, '\0');
    for (std::uint64_t offset = 0;; space.resize(std::size_t{16} << 20U)) {
      const Result<std::size_t> size = read_range(path, offset, space);
      WIDEN_TRY(size);
      WIDEN_TRY(sink({space.data(), *size}));
      if (*size < space.size()) return {};
      offset += *size;
    }
  }

  /// A range is good if the file is still the listed one after it was read. One request cannot mix two versions, so
  /// only a file that takes several needs a look before the first too.
  Status read_unchanged(const StoredFile& file, FirstLook& first, std::uint64_t offset, std::span<char> space) {
    const bool is_part = space.size() < file.size;
    if (is_part) std::call_once(first.once, [&] { first.version = look_at(file.path); });
    WIDEN_TRY(first.version);
    const Result<std::size_t> size = read_range(file.path, offset, space);
    WIDEN_TRY(size);
    const Result<std::optional<Version>> now = look_at(file.path);
    WIDEN_TRY(now);
    const bool is_same = *size == space.size() && *now && (*now)->file == file &&
                         (!is_part || (*first.version && (*first.version)->tag == (*now)->tag));
    return is_same ? Status() : changed_while_read(file.path);
  }

  arrow::Result<bool> put(const Draft& draft, const std::string& path, bool must_be_absent) {
    const StoreUrl url(path);
    return request(url, [&](StoreClient& to) { return to.put(url, *draft.name, must_be_absent); });
  }

  Result<bool> place(const Draft& draft, const std::string& path, bool replaces) override {
    WIDEN_TRY(draft.file.sync());  // A file system may report a failed write only now.
    const bool is_conditional = !replaces && client()->creates == StoreClient::Creates::by_condition;
    const Result<std::optional<StoredFile>> there =
        replaces || is_conditional ? std::optional<StoredFile>() : find(path);
    WIDEN_TRY(there);
    if (*there) return false;
    const arrow::Result<bool> is_placed = put(draft, path, is_conditional);
    if (lacks_bucket(is_placed.status())) return no_such_bucket(path);
    WIDEN_TRY(wording_.outcome(is_placed.status(), "write it", path));
    return *is_placed;
  }

  Status make_lasting(const std::string& /*path*/) override { return {}; }

  StoreWording wording_;
  std::mutex mutex_;
  std::shared_ptr<StoreClient> client_;
  std::atomic<bool> has_region_ = false;
  std::atomic<bool> has_bucket_ = false;
  std::atomic<bool> has_refused_ = false;
};

}}}  // namespace widen
