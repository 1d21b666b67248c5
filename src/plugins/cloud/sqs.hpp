// A queue of Amazon's SQS.
#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/io/file.h>
#include <arrow/result.h>
#include <arrow/status.h>
#include <arrow/util/io_util.h>
#include <arrow/util/key_value_metadata.h>
#include <aws/sqs/SQSClient.h>
#include <aws/sqs/model/DeleteMessageBatchRequest.h>
#include <aws/sqs/model/ReceiveMessageRequest.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/message_queue.hpp"
#include "plugins/arrow/store_client.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class SqsQueue final : public MessageQueue {
 public:
  /// The URL tells the endpoint and, as in https://sqs.eu-west-1.amazonaws.com/123456789012/name, the region.
  static Result<std::shared_ptr<MessageQueue>> open(const Options& options);

  SqsQueue(std::string url, const Options& options, const arrow::fs::S3Options& settings,
           const Aws::SQS::SQSClientConfiguration& configuration);

  Result<std::vector<QueueMessage>> receive() override;

  Status remove(std::span<const QueueMessage> messages) override;

 private:
  static constexpr int page = 10;

  std::string url_;
  StoreWording wording_;
  Aws::SQS::SQSClient sqs_;
};

}}}  // namespace widen
