// Azure, GCS, atomic writes to S3, and the clouds' queues, through Arrow and their own libraries. Link widen::cloud.

#include <aws/core/Aws.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/http/URI.h>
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
#include <aws/sqs/SQSClient.h>
#include <aws/sqs/model/DeleteMessageBatchRequest.h>
#include <aws/sqs/model/ReceiveMessageRequest.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/libraries.hpp"
#include "io/option_groups.hpp"
#include "plugins/cloud/aws.hpp"
#include "plugins/cloud/azure.hpp"
#include "plugins/cloud/azure_queue.hpp"
#include "plugins/cloud/gcs.hpp"
#include "plugins/cloud/s3.hpp"
#include "plugins/cloud/sqs.hpp"
#include "widen/adapters/arrow.hpp"
#include "widen/adapters/cloud.hpp"
#include "widen/detail/base/column_names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// A source, a table and a checkpoint in one bucket share their connections, and what is known of the store.
class OpenStores {
 public:
  Result<std::shared_ptr<Storage>> open(const std::string& location, const Options& options) {
    const StoreUrl url(location);
    std::vector<std::string> key{url.bucket_url};
    for (const Setting& setting :
         settings_in(options, options_in({"Stores"}), [](const OptionInfo& row) { return !row.has(not_taken); })) {
      if (!column_of(setting.name)) key.push_back(setting.to_string());
    }
    const std::lock_guard lock(mutex_);
    std::erase_if(open_, [](const auto& entry) { return entry.second.expired(); });
    if (std::shared_ptr<Storage> known = open_[key].lock()) return known;
    Result<std::shared_ptr<Storage>> storage =
        storage_over(cloud_of(location) == Cloud::s3      ? AnyS3Client::connect<S3Client>(options)
                     : cloud_of(location) == Cloud::azure ? AzureClient::connect(url, options)
                                                          : GcsClient::connect(options));
    if (storage) open_[key] = *storage;
    return storage;
  }

 private:
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::weak_ptr<Storage>> open_;
};

}  // namespace

}  // namespace detail

void add_cloud(Libraries& libraries) {
  detail::LibraryCalls& calls = detail::calls_of(libraries);
  calls.open_store = [stores = std::make_shared<detail::OpenStores>()](const std::string& location,
                                                                       const Options& options) {
    return stores->open(location, options);
  };
  calls.open_queue = [](const std::string& source, const Options& options) {
    return detail::cloud_of(source) == detail::Cloud::s3 ? detail::SqsQueue::open(options)
                                                         : detail::AzureQueue::open(detail::StoreUrl(source), options);
  };
}

Status finish_cloud() {
  WIDEN_TRY(finish_arrow());
  if (detail::has_started_aws.exchange(false)) Aws::ShutdownAPI({});
  return {};
}

}}  // namespace widen
