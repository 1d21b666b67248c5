// S3 through Arrow alone, which has no conditional write.
#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/io/file.h>
#include <arrow/util/io_util.h>
#include <arrow/util/key_value_metadata.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/option_layers.hpp"
#include "io/storage.hpp"
#include "plugins/arrow/store_client.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

StoreWording s3_wording(const Options& options);

Result<arrow::fs::S3Options> s3_settings(const Options& options);

/// Holds what the two clients for S3 share: how they are made, also anew for another region.
class AnyS3Client : public StoreClient {
 public:
  template <class Client>
  static Result<std::shared_ptr<StoreClient>> connect(const Options& options) {
    WIDEN_ASSIGN(const arrow::fs::S3Options settings, s3_settings(options));
    const arrow::Result<std::shared_ptr<Client>> client = Client::make(settings);
    WIDEN_TRY(s3_wording(options).outcome(client.status(), "start S3", ""));
    AnyS3Client& made = **client;
    made.wording = s3_wording(options);
    if (store_options(options).s3_single_writer) made.creates = Creates::by_looking_first;
    made.connect_to_ = [options, own = settings.region](const std::string& region) -> std::shared_ptr<StoreClient> {
      if (region.empty() || region == own) return nullptr;
      Options moved = options;
      adapter_options(moved).store.s3_region = region;
      const Result<std::shared_ptr<StoreClient>> nearer = connect<Client>(moved);
      return nearer ? *nearer : nullptr;
    };
    return std::shared_ptr<StoreClient>(*client);
  }

  std::shared_ptr<StoreClient> for_region_of(const std::string& bucket) override;

 private:
  /// S3 names the region when it is asked about a bucket. It is empty if it does not.
  virtual std::string region_of(const std::string& bucket) = 0;

  std::function<std::shared_ptr<StoreClient>(const std::string& region)> connect_to_;
};

/// Its listings have no ETags, and none of its requests has a condition.
class ArrowS3Client final : public AnyS3Client {
 public:
  static arrow::Result<std::shared_ptr<ArrowS3Client>> make(arrow::fs::S3Options settings);

  arrow::Result<std::vector<StoredFile>> list(const StoreUrl& folder) override;

  /// Opening a file takes one request. Arrow's GetFileInfo would add a listing, to see whether it is a folder.
  arrow::Result<StoredFile> describe(const StoreUrl& object) override;

  arrow::Result<std::int64_t> read(const StoredFile& object, std::int64_t offset, std::span<char> space) override;

  arrow::Status put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override;

  arrow::Status copy(const StoredFile& object, const StoreUrl& to) override;

  arrow::Status erase(const StoredFile& object) override;

 private:
  /// Arrow tells the kind of a failure only in its message.
  static arrow::Status classified(const arrow::Status& status);

  std::string region_of(const std::string& bucket) override;

  static arrow::Status send(const std::string& local_path, arrow::io::OutputStream& object);

  std::shared_ptr<arrow::fs::FileSystem> files_;
};

Result<std::shared_ptr<Storage>> storage_over(const Result<std::shared_ptr<StoreClient>>& client);

}}}  // namespace widen
