#include "plugins/cloud/sqs.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "io/store_options.hpp"
#include "plugins/arrow/s3.hpp"
#include "plugins/cloud/aws.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::shared_ptr<MessageQueue>> SqsQueue::open(const Options& options) {
  const std::string url = loader_options(options).queue_url;
  WIDEN_TRY(check_endpoint("queueUrl", url));
  if (scheme_of(url) != "https://" && scheme_of(url) != "http://")
    return invalid_value("queueUrl", cited(url), "a URL such as https://sqs.REGION.amazonaws.com/ACCOUNT/NAME");
  WIDEN_ASSIGN(const arrow::fs::S3Options settings, s3_settings(options));
  const StoreUrl parts(url);
  const std::vector<std::string> labels = split_text(parts.bucket, '.');
  const bool names_region = labels.size() >= 4 && labels[0] == "sqs" && labels[2] == "amazonaws";
  auto configuration =
      aws_configuration<Aws::SQS::SQSClientConfiguration>(names_region ? labels[1] : settings.region, parts.bucket_url);
  configuration.requestTimeoutMs = 10'000;
  return std::shared_ptr<MessageQueue>(std::make_shared<SqsQueue>(url, options, settings, configuration));
}

SqsQueue::SqsQueue(std::string url, const Options& options, const arrow::fs::S3Options& settings,
                   const Aws::SQS::SQSClientConfiguration& configuration)
    : url_(std::move(url)),
      wording_(s3_wording(options)),
      sqs_(settings.credentials_provider, nullptr, configuration) {}

Result<std::vector<QueueMessage>> SqsQueue::receive() {
  // Without a wait, SQS asks only some of its servers, and may call a queue empty that is not.
  const auto answer = sqs_.ReceiveMessage(
      Aws::SQS::Model::ReceiveMessageRequest().WithQueueUrl(url_).WithMaxNumberOfMessages(page).WithWaitTimeSeconds(1));
  WIDEN_TRY(wording_.outcome(aws_status(answer), "read the queue", url_));
  std::vector<QueueMessage> messages;
  for (const Aws::SQS::Model::Message& message : answer.GetResult().GetMessages())
    messages.push_back({message.GetMessageId(), message.GetReceiptHandle(), message.GetBody()});
  return messages;
}

Status SqsQueue::remove(std::span<const QueueMessage> messages) {
  arrow::Status failure;
  for (std::size_t first = 0; first < messages.size(); first += page) {
    Aws::SQS::Model::DeleteMessageBatchRequest request;
    for (std::size_t i = first; i < std::min(first + page, messages.size()); ++i) {
      request.AddEntries(Aws::SQS::Model::DeleteMessageBatchRequestEntry()
                             .WithId(std::to_string(i))
                             .WithReceiptHandle(messages[i].receipt));
    }
    const auto answer = sqs_.DeleteMessageBatch(request.WithQueueUrl(url_));
    WIDEN_TRY(wording_.outcome(aws_status(answer), "delete messages", url_));
    // A reply of 200 has an outcome for each entry.
    for (const Aws::SQS::Model::BatchResultErrorEntry& entry : answer.GetResult().GetFailed()) {
      // The message was handed out again since, and is deleted by its new receipt.
      if (entry.GetCode() == "ReceiptHandleIsInvalid") continue;
      failure = store_failure(entry.GetSenderFault() ? StoreFault::other : StoreFault::passing,
                              entry.GetCode() + ": " + entry.GetMessage());
    }
  }
  return wording_.outcome(failure, "delete messages", url_);
}

}}}  // namespace widen
