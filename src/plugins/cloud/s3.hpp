// S3 through the AWS library, which has the conditions, ETags and checksums that Arrow's file system lacks.
#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/io/file.h>
#include <arrow/result.h>
#include <arrow/status.h>
#include <arrow/util/base64.h>
#include <arrow/util/io_util.h>
#include <arrow/util/key_value_metadata.h>
#include <aws/core/utils/HashingUtils.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadBucketRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartCopyRequest.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plugins/arrow/s3.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class S3Client final : public AnyS3Client {
 public:
  static arrow::Result<std::shared_ptr<S3Client>> make(const arrow::fs::S3Options& settings);

  explicit S3Client(const arrow::fs::S3Options& settings)
      : s3_(settings.credentials_provider, nullptr, configuration_of(settings)),
        customer_key_(settings.sse_customer_key) {}

  arrow::Result<std::vector<StoredFile>> list(const StoreUrl& folder) override;

  arrow::Result<StoredFile> describe(const StoreUrl& object) override;

  arrow::Result<std::int64_t> read(const StoredFile& object, std::int64_t offset, std::span<char> space) override;

  arrow::Status put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override;

  arrow::Status copy(const StoredFile& object, const StoreUrl& to) override;

  arrow::Status erase(const StoredFile& object) override;

 private:
  static Aws::S3::S3ClientConfiguration configuration_of(const arrow::fs::S3Options& settings);

  template <class Request>
  static Request request_for(const StoreUrl& object) {
    Request request;
    request.WithBucket(object.bucket).WithKey(object.key);
    return request;
  }

  /// S3 keeps no customer's key, so each request to read such an object brings it.
  template <class Request>
  Request request_to_read(const StoreUrl& object) const {
    using Aws::Utils::HashingUtils;
    auto request = request_for<Request>(object);
    if (customer_key_.empty()) return request;
    request.SetSSECustomerAlgorithm("AES256");
    request.SetSSECustomerKey(arrow::util::base64_encode(customer_key_));
    request.SetSSECustomerKeyMD5(HashingUtils::Base64Encode(HashingUtils::CalculateMD5(customer_key_)));
    return request;
  }

  template <class Request>
  static Request copy_request(const StoredFile& object, const StoreUrl& to) {
    const std::string source = StoreUrl(object.path).path();
    auto request = request_for<Request>(to);
    request.SetCopySource(source);
    // The library's own spelling of the header joins two slashes into one.
    request.SetAdditionalCustomHeaderValue("x-amz-copy-source", percent_encoded(source, "/._-~"));
    if (!object.tag.empty()) request.SetCopySourceIfMatch(quoted_tag(object));
    return request;
  }

  static std::string range_of(std::int64_t offset, std::int64_t size);

  /// Unlike a copy in one request, this takes the object's type and metadata along only if it is told to.
  arrow::Status copy_in_parts(const StoredFile& object, const StoreUrl& to);

  arrow::Status copy_parts(const StoredFile& object, const StoreUrl& to, const std::string& id);

  std::string region_of(const std::string& bucket) override;

  Aws::S3::S3Client s3_;
  std::string customer_key_;
};

}}}  // namespace widen
