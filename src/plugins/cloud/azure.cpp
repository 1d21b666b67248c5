#include "plugins/cloud/azure.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "io/store_options.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// When a connection ends without a reply, Azure's transport sends the request again without rewinding its body, and
/// then waits a minute for an answer. So this body starts over by itself once it has ended.
class RepeatableBody final : public Azure::Core::IO::BodyStream {
 public:
  explicit RepeatableBody(const std::string& path) : file_(path) {}

  std::int64_t Length() const override { return file_.Length(); }
  void Rewind() override { file_.Rewind(); }

 private:
  std::size_t OnRead(std::uint8_t* buffer, std::size_t count, const Azure::Core::Context& context) override {
    const std::size_t size = file_.Read(buffer, count, context);
    if (size == 0) file_.Rewind();
    return size;
  }

  Azure::Core::IO::FileBodyStream file_;
};

}  // namespace

StoreFault fault_of_azure(const Azure::Core::RequestFailedException& failure) {
  const std::string& code = failure.ErrorCode;
  if (code == "ContainerNotFound") return StoreFault::no_bucket;
  if (code == "BlobAlreadyExists" || code == "PopReceiptMismatch") return StoreFault::condition_unmet;
  if (Azure::Core::Http::Policies::RetryOptions().StatusCodes.contains(failure.StatusCode)) return StoreFault::passing;
  return fault_of_http(static_cast<int>(failure.StatusCode));
}

StoreWording azure_wording(const AzureAccount& account) { return {"azure", {account.key, account.token}}; }

Result<std::shared_ptr<StoreClient>> AzureClient::connect(const StoreUrl& url, const Options& options) {
  WIDEN_ASSIGN(const AzureAccount account, azure_account(url, options));
  // Arrow takes a host that begins with the account, or else puts the account behind it.
  const StoreUrl endpoint(account.blob_endpoint);
  const bool is_in_host = endpoint.key.empty() && endpoint.bucket.starts_with(account.name + ".");
  const std::string_view scheme = scheme_of(account.blob_endpoint);
  if ((scheme != "http://" && scheme != "https://") || (!endpoint.key.empty() && endpoint.key != account.name)) {
    return invalid_value("azure.endpoint", cited(without_secrets(account.blob_endpoint, {})),
                         "a URL such as https://ACCOUNT.blob.core.windows.net or http://HOST:PORT/ACCOUNT");
  }
  arrow::fs::AzureOptions settings;
  settings.account_name = account.name;
  settings.blob_storage_scheme = settings.dfs_storage_scheme = scheme == "http://" ? "http" : "https";
  settings.blob_storage_authority = settings.dfs_storage_authority =
      endpoint.bucket.substr(is_in_host ? account.name.size() : 0);
  const auto client = std::make_shared<AzureClient>();
  client->wording = azure_wording(account);
  const auto start = [&] {
    ARROW_RETURN_NOT_OK(!account.key.empty()     ? settings.ConfigureAccountKeyCredential(account.key)
                        : !account.token.empty() ? settings.ConfigureSASCredential("?" + account.token)
                                                 : settings.ConfigureDefaultCredential());
    return settings.MakeBlobServiceClient().Value(&client->service_);
  };
  WIDEN_TRY(client->wording.outcome(without_exceptions(start), "reach it", url.bucket_url));
  return std::shared_ptr<StoreClient>(client);
}

arrow::Result<std::vector<StoredFile>> AzureClient::list(const StoreUrl& folder) {
  Azure::Storage::Blobs::ListBlobsOptions options;
  if (!folder.key.empty()) options.Prefix = folder.key + "/";
  options.Include = Azure::Storage::Blobs::Models::ListBlobsIncludeFlags::Metadata;
  std::vector<StoredFile> files;
  ARROW_RETURN_NOT_OK(azure_call([&] {
    const auto container = service_->GetBlobContainerClient(folder.bucket);
    for (auto page = container.ListBlobs(options); page.HasPage(); page.MoveToNextPage()) {
      for (const Azure::Storage::Blobs::Models::BlobItem& item : page.Blobs) {
        if (!item.Name.ends_with('/') && !is_folder(item.Details.Metadata))
          files.push_back(described(folder, item.Name, item.BlobSize, item.Details));
      }
    }
  }));
  return files;
}

arrow::Result<StoredFile> AzureClient::describe(const StoreUrl& object) {
  Azure::Storage::Blobs::Models::BlobProperties facts;
  ARROW_RETURN_NOT_OK(azure_call([&] { facts = blob(object).GetProperties().Value; }));
  if (is_folder(facts.Metadata)) return store_failure(StoreFault::no_object, "it is a folder");
  return described(object, object.key, facts.BlobSize, facts);
}

arrow::Result<std::int64_t> AzureClient::read(const StoredFile& object, std::int64_t offset, std::span<char> space) {
  Azure::Storage::Blobs::DownloadBlobOptions options;
  options.Range = Azure::Core::Http::HttpRange{offset, std::ssize(space)};
  std::size_t got = 0;
  std::int64_t blob_size = 0;
  ARROW_RETURN_NOT_OK(azure_call([&] {
    // The reply refers to its client when it takes up a body that has broken off.
    const auto client = blob(StoreUrl(object.path));
    const auto reply = client.Download(options);
    blob_size = reply.Value.BlobSize;
    got = read_body(*reply.Value.BodyStream, space);
  }));
  return whole_body(static_cast<std::int64_t>(got), std::min<std::int64_t>(std::ssize(space), blob_size - offset));
}

arrow::Status AzureClient::put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) {
  Azure::Storage::Blobs::UploadBlockBlobOptions options;
  if (must_be_absent) options.AccessConditions.IfNoneMatch = Azure::ETag::Any();
  return azure_call([&] {
    RepeatableBody body(local_path);
    blob(object).Upload(body, options);
  });
}

arrow::Status AzureClient::copy(const StoredFile& object, const StoreUrl& to) {
  Azure::Storage::Blobs::StartBlobCopyFromUriOptions options;
  if (!object.tag.empty()) options.SourceAccessConditions.IfMatch = Azure::ETag(quoted_tag(object));
  // The wait throws if the copy has failed or was given up.
  return azure_call([&] {
    blob(to).StartCopyFromUri(blob(StoreUrl(object.path)).GetUrl(), options).PollUntilDone(std::chrono::seconds(1));
  });
}

arrow::Status AzureClient::erase(const StoredFile& object) {
  Azure::Storage::Blobs::DeleteBlobOptions options;
  if (!object.tag.empty()) options.AccessConditions.IfMatch = Azure::ETag(quoted_tag(object));
  return azure_call([&] { blob(StoreUrl(object.path)).Delete(options); });
}

std::size_t AzureClient::read_body(Azure::Core::IO::BodyStream& body, std::span<char> space) {
  constexpr std::chrono::seconds longest_silence(10);
  std::size_t got = 0;
  for (std::size_t more = 1; more != 0 && got < space.size(); got += more) {
    more = body.Read(reinterpret_cast<std::uint8_t*>(space.data()) + got, space.size() - got,
                     Azure::Core::Context().WithDeadline(std::chrono::system_clock::now() + longest_silence));
  }
  return got;
}

bool AzureClient::is_folder(const Azure::Storage::Metadata& metadata) {
  const auto mark = metadata.find("hdi_isfolder");
  return mark != metadata.end() && mark->second == "true";
}

Azure::Storage::Blobs::BlockBlobClient AzureClient::blob(const StoreUrl& object) const {
  return service_->GetBlobContainerClient(object.bucket).GetBlockBlobClient(object.key);
}

}}}  // namespace widen
