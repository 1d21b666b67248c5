// Azure's blobs. Arrow describes and copies them. It would write a blob empty first, and it lists and deletes only
// after a question about the namespace that a token for reading may not ask.
#pragma once

#include <arrow/filesystem/azurefs.h>

#include <azure/core/io/body_stream.hpp>
#include <azure/storage/blobs.hpp>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "widen/adapters/arrow/store_client.hpp"
#include "widen/adapters/io/azure_account.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// In Arrow's words, which `may_pass` knows.
template <class Call>
auto azure_call(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const Azure::Core::Http::TransportException& failure) {
    return arrow::Status::IOError("Azure Error (no reply): ", failure.what());
  } catch (const Azure::Core::RequestFailedException& failure) {
    return arrow::Status::IOError("Azure Error: [", failure.ErrorCode, "] ", failure.what());
  }
}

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

inline StoreWording azure_wording(const AzureAccount& account) { return {"azure", {account.key, account.token}}; }

class AzureClient final : public StoreClient {
 public:
  static Result<std::shared_ptr<StoreClient>> connect(const StoreUrl& url, const Options& options) {
    const Result<AzureAccount> account = azure_account(url, options);
    WIDEN_TRY(account);
    // Arrow takes a host that begins with the account, or else puts the account behind it.
    const StoreUrl endpoint(account->blob_endpoint);
    const bool is_in_host = endpoint.key.empty() && endpoint.bucket.starts_with(account->name + ".");
    const std::string_view scheme = scheme_of(account->blob_endpoint);
    if ((scheme != "http://" && scheme != "https://") || (!endpoint.key.empty() && endpoint.key != account->name)) {
      return invalid_value(azure_endpoint_option, cited(without_secrets(account->blob_endpoint, {})),
                           "a URL such as https://ACCOUNT.blob.core.windows.net or http://HOST:PORT/ACCOUNT");
    }
    arrow::fs::AzureOptions settings;
    settings.account_name = account->name;
    settings.blob_storage_scheme = settings.dfs_storage_scheme = scheme == "http://" ? "http" : "https";
    settings.blob_storage_authority = settings.dfs_storage_authority =
        endpoint.bucket.substr(is_in_host ? account->name.size() : 0);
    const auto client = std::make_shared<AzureClient>();
    client->wording = azure_wording(*account);
    const auto start = [&] {
      ARROW_RETURN_NOT_OK(!account->key.empty()     ? settings.ConfigureAccountKeyCredential(account->key)
                          : !account->token.empty() ? settings.ConfigureSASCredential("?" + account->token)
                                                    : settings.ConfigureDefaultCredential());
      ARROW_ASSIGN_OR_RAISE(client->service_, settings.MakeBlobServiceClient());
      return arrow::fs::AzureFileSystem::Make(settings).Value(&client->files);
    };
    WIDEN_TRY(client->wording.outcome(without_exceptions(start), "reach it", url.bucket_url));
    return std::shared_ptr<StoreClient>(client);
  }

  arrow::Result<arrow::fs::FileInfoVector> list(const StoreUrl& folder) override {
    Azure::Storage::Blobs::ListBlobsOptions options;
    if (!folder.key.empty()) options.Prefix = folder.key + "/";
    options.Include = Azure::Storage::Blobs::Models::ListBlobsIncludeFlags::Metadata;
    return azure_call([&]() -> arrow::Result<arrow::fs::FileInfoVector> {
      arrow::fs::FileInfoVector entries;
      for (auto page = service_->GetBlobContainerClient(folder.bucket).ListBlobs(options); page.HasPage();
           page.MoveToNextPage()) {
        for (const Azure::Storage::Blobs::Models::BlobItem& blob : page.Blobs) {
          // The mark of a folder in a hierarchical namespace. Hadoop's drivers set it in a flat one too.
          const auto mark = blob.Details.Metadata.find("hdi_isfolder");
          if (blob.Name.ends_with('/') || (mark != blob.Details.Metadata.end() && mark->second == "true")) continue;
          arrow::fs::FileInfo& entry = entries.emplace_back(folder.bucket + "/" + blob.Name, arrow::fs::FileType::File);
          entry.set_size(blob.BlobSize);
          entry.set_mtime(std::chrono::system_clock::time_point(blob.Details.LastModified));
        }
      }
      return entries;
    });
  }

  arrow::Result<std::int64_t> read(const StoreUrl& object, std::int64_t offset, std::span<char> space) override {
    Azure::Storage::Blobs::DownloadBlobOptions options;
    options.Range = Azure::Core::Http::HttpRange{offset, std::ssize(space)};
    return azure_call([&]() -> arrow::Result<std::int64_t> {
      auto* const bytes = reinterpret_cast<std::uint8_t*>(space.data());
      return static_cast<std::int64_t>(
          blob(object).Download(options).Value.BodyStream->ReadToCount(bytes, space.size()));
    });
  }

  arrow::Result<bool> put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override {
    Azure::Storage::Blobs::UploadBlockBlobOptions options;
    if (must_be_absent) options.AccessConditions.IfNoneMatch = Azure::ETag::Any();
    arrow::Result<bool> is_placed = azure_call([&]() -> arrow::Result<bool> {
      RepeatableBody body(local_path);
      blob(object).Upload(body, options);
      return true;
    });
    return mentions(is_placed.status(), {"[BlobAlreadyExists]", "[ConditionNotMet]"}) ? false : is_placed;
  }

  arrow::Status erase(const StoreUrl& object) override {
    return azure_call([&] {
      blob(object).DeleteIfExists();
      return arrow::Status::OK();
    });
  }

 private:
  Azure::Storage::Blobs::BlockBlobClient blob(const StoreUrl& object) const {
    return service_->GetBlobContainerClient(object.bucket).GetBlockBlobClient(object.key);
  }

  std::unique_ptr<Azure::Storage::Blobs::BlobServiceClient> service_;
};

}}}  // namespace widen
