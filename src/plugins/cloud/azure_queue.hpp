// A queue of Azure Queue Storage. conda-forge lacks Azure's library for queues, so the two requests are made with the
// parts that the library for blobs is built from.
#pragma once

#include <azure/core/base64.hpp>
#include <azure/core/internal/http/pipeline.hpp>
#include <azure/identity/default_azure_credential.hpp>
#include <azure/storage/common/internal/constants.hpp>
#include <azure/storage/common/internal/shared_key_policy.hpp>
#include <azure/storage/common/internal/storage_per_retry_policy.hpp>
#include <azure/storage/common/internal/storage_service_version_policy.hpp>
#include <azure/storage/common/internal/xml_wrapper.hpp>

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/azure_account.hpp"
#include "io/message_queue.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class AzureQueue final : public MessageQueue {
 public:
  static Result<std::shared_ptr<MessageQueue>> open(const StoreUrl& source, const Options& options);

  AzureQueue(AzureAccount account, const std::string& name)
      : account_(std::move(account)),
        url_(account_.queue_endpoint + "/" + percent_encoded(name, "-")),
        pipeline_(pipeline_for(account_)) {}

  std::string account() const override { return account_.name; }

  Result<std::vector<QueueMessage>> receive() override;

  Status remove(std::span<const QueueMessage> messages) override;

 private:
  using Pipeline = Azure::Core::Http::_internal::HttpPipeline;

  static Pipeline pipeline_for(const AzureAccount& account);

  /// Throws, as Azure's own calls do.
  std::string send(const Azure::Core::Http::HttpMethod& method, const std::string& rest) const;

  static std::vector<QueueMessage> messages_in(const std::string& xml);

  /// Event Grid writes its JSON in Base64. Any other text stays as it is.
  static std::string decoded(const std::string& text);

  AzureAccount account_;
  std::string url_;
  Pipeline pipeline_;
};

}}}  // namespace widen
