// Google Cloud Storage, through Google's library. Arrow's file system has no conditions, and starts three requests to
// read one range.
#pragma once

#include <arrow/result.h>
#include <arrow/status.h>
#include <google/cloud/credentials.h>
#include <google/cloud/storage/client.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "plugins/arrow/store_client.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class GcsClient final : public StoreClient {
 public:
  static Result<std::shared_ptr<StoreClient>> connect(const Options& options);

  explicit GcsClient(google::cloud::Options options) : options_(std::move(options)) {}

  arrow::Result<std::vector<StoredFile>> list(const StoreUrl& folder) override;

  arrow::Result<StoredFile> describe(const StoreUrl& object) override;

  arrow::Result<std::int64_t> read(const StoredFile& object, std::int64_t offset, std::span<char> space) override;

  arrow::Status put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override;

  arrow::Status copy(const StoredFile& object, const StoreUrl& to) override;

  arrow::Status erase(const StoredFile& object) override;

 private:
  using Lease = std::shared_ptr<google::cloud::storage::Client>;

  /// Lends a client that no other thread has, and takes it back with its connections when the lease ends. Copies of one
  /// client would hand curl's requests and connections to different threads, and curl shares data between the two
  /// without a lock.
  Lease client();

  /// Arrow marks its folders in the metadata.
  static bool is_folder(const google::cloud::storage::ObjectMetadata& object);

  static StoredFile described(const StoreUrl& bucket, const google::cloud::storage::ObjectMetadata& object);

  template <class Condition>
  static Condition only_for(const StoredFile& object) {
    return object.tag.empty() ? Condition() : Condition(std::strtoll(object.tag.c_str(), nullptr, 10));
  }

  /// GCS has one code for a missing object and a missing bucket, so the caller says which its request can mean.
  static arrow::Status status_of(const google::cloud::Status& status, StoreFault not_found = StoreFault::no_object);

  google::cloud::Options options_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<google::cloud::storage::Client>> idle_;
};

}}}  // namespace widen
