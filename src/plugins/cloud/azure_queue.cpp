#include "plugins/cloud/azure_queue.hpp"

#include <arrow/filesystem/azurefs.h>
#include <arrow/result.h>
#include <arrow/status.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "io/option_layers.hpp"
#include "plugins/cloud/azure.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::shared_ptr<MessageQueue>> AzureQueue::open(const StoreUrl& source, const Options& options) {
  WIDEN_ASSIGN(AzureAccount account, azure_account(source, options));
  return std::shared_ptr<MessageQueue>(
      std::make_shared<AzureQueue>(std::move(account), loader_options(options).queue_name));
}

Result<std::vector<QueueMessage>> AzureQueue::receive() {
  std::vector<QueueMessage> messages;
  const auto ask = [&] {
    messages = messages_in(send(Azure::Core::Http::HttpMethod::Get, "/messages?numofmessages=32"));
  };
  WIDEN_TRY(azure_wording(account_).outcome(azure_call(ask), "read the queue", url_));
  return messages;
}

Status AzureQueue::remove(std::span<const QueueMessage> messages) {
  for (const QueueMessage& message : messages) {
    const arrow::Status status = azure_call([&] {
      send(Azure::Core::Http::HttpMethod::Delete,
           "/messages/" + percent_encoded(message.id, "-") + "?popreceipt=" + percent_encoded(message.receipt, ""));
    });
    // The message was handed out again since, and is deleted by its new receipt.
    if (is_fault(status, StoreFault::no_object) || is_fault(status, StoreFault::condition_unmet)) continue;
    WIDEN_TRY(azure_wording(account_).outcome(status, "delete messages", url_));
  }
  return {};
}

AzureQueue::Pipeline AzureQueue::pipeline_for(const AzureAccount& account) {
  namespace storage = Azure::Storage::_internal;
  std::vector<std::unique_ptr<Azure::Core::Http::Policies::HttpPolicy>> each_try;
  std::vector<std::unique_ptr<Azure::Core::Http::Policies::HttpPolicy>> each_call;
  each_call.push_back(std::make_unique<storage::StorageServiceVersionPolicy>("2019-12-12"));
  each_try.push_back(std::make_unique<storage::StoragePerRetryPolicy>());
  if (!account.key.empty()) {
    each_try.push_back(std::make_unique<storage::SharedKeyPolicy>(
        std::make_shared<Azure::Storage::StorageSharedKeyCredential>(account.name, account.key)));
  } else if (account.token.empty()) {
    Azure::Core::Credentials::TokenRequestContext scope;
    scope.Scopes = {"https://storage.azure.com/.default"};
    each_try.push_back(std::make_unique<Azure::Core::Http::Policies::_internal::BearerTokenAuthenticationPolicy>(
        std::make_shared<Azure::Identity::DefaultAzureCredential>(), scope));
  }
  return Pipeline({}, "widen", "1", std::move(each_try), std::move(each_call));
}

std::string AzureQueue::send(const Azure::Core::Http::HttpMethod& method, const std::string& rest) const {
  const bool has_token = account_.key.empty() && !account_.token.empty();
  Azure::Core::Http::Request request(method, Azure::Core::Url(url_ + rest + (has_token ? "&" + account_.token : "")));
  std::unique_ptr<Azure::Core::Http::RawResponse> reply = pipeline_.Send(request, {});
  if (static_cast<int>(reply->GetStatusCode()) >= 300)
    throw Azure::Storage::StorageException::CreateFromResponse(std::move(reply));
  return {reply->GetBody().begin(), reply->GetBody().end()};
}

std::vector<QueueMessage> AzureQueue::messages_in(const std::string& xml) {
  using Azure::Storage::_internal::XmlNodeType;
  Azure::Storage::_internal::XmlReader reader(xml.data(), xml.size());
  std::vector<QueueMessage> messages;
  for (std::string tag;;) {
    const Azure::Storage::_internal::XmlNode node = reader.Read();
    if (node.Type == XmlNodeType::End) return messages;
    if (node.Type == XmlNodeType::StartTag) tag = node.Name;
    if (node.Type == XmlNodeType::StartTag && tag == "QueueMessage") messages.emplace_back();
    if (node.Type != XmlNodeType::Text || messages.empty()) continue;
    if (tag == "MessageId") messages.back().id = node.Value;
    if (tag == "PopReceipt") messages.back().receipt = node.Value;
    if (tag == "MessageText") messages.back().body = decoded(node.Value);
    tag.clear();
  }
}

std::string AzureQueue::decoded(const std::string& text) {
  const std::size_t end = text.find_last_not_of('=') + 1;
  const auto is_base64 = [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '/'; };
  if (text.size() % 4 != 0 || text.size() - end > 2 || !std::all_of(text.data(), text.data() + end, is_base64))
    return text;
  const std::vector<std::uint8_t> bytes = Azure::Core::Convert::Base64Decode(text);
  return {bytes.begin(), bytes.end()};
}

}}}  // namespace widen
