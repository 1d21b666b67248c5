// Azure's blobs, through Azure's library. Arrow only finds the keys: its file system would write a blob empty first,
// has no conditions, and asks a question about the namespace that a token for reading may not ask.
#pragma once

#include <arrow/filesystem/azurefs.h>
#include <azure/core/io/body_stream.hpp>
#include <azure/storage/blobs.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/azure_account.hpp"
#include "io/storage.hpp"
#include "plugins/arrow/store_client.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

StoreFault fault_of_azure(const Azure::Core::RequestFailedException& failure);

/// Runs a call of Azure's library, which throws.
template <class Call>
arrow::Status azure_call(Call call) {
  try {
    call();
    return arrow::Status::OK();
  } catch (const Azure::Core::Http::TransportException& failure) {
    return store_failure(StoreFault::passing, std::string("Azure Error (no reply): ") + failure.what());
  } catch (const Azure::Core::OperationCancelledException&) {
    return store_failure(StoreFault::passing, "Azure Error (no reply): its bytes have stopped coming");
  } catch (const Azure::Core::RequestFailedException& failure) {
    return store_failure(fault_of_azure(failure), "Azure Error: [" + failure.ErrorCode + "] " + failure.what());
  } catch (const std::exception& failure) {
    return arrow::Status::IOError("Azure Error: ", failure.what());
  }
}

StoreWording azure_wording(const AzureAccount& account);

class AzureClient final : public StoreClient {
 public:
  static Result<std::shared_ptr<StoreClient>> connect(const StoreUrl& url, const Options& options);

  arrow::Result<std::vector<StoredFile>> list(const StoreUrl& folder) override;

  arrow::Result<StoredFile> describe(const StoreUrl& object) override;

  arrow::Result<std::int64_t> read(const StoredFile& object, std::int64_t offset, std::span<char> space) override;

  arrow::Status put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override;

  arrow::Status copy(const StoredFile& object, const StoreUrl& to) override;

  arrow::Status erase(const StoredFile& object) override;

 private:
  /// The library takes up a broken body without end, even if it never gets a byte, so each step has a deadline.
  static std::size_t read_body(Azure::Core::IO::BodyStream& body, std::span<char> space);

  /// The mark of a folder in a hierarchical namespace. Hadoop's drivers set it in a flat one too.
  static bool is_folder(const Azure::Storage::Metadata& metadata);

  template <class Facts>
  static StoredFile described(const StoreUrl& container, const std::string& key, std::int64_t size,
                              const Facts& facts) {
    return stored_object(container, key, size, std::chrono::system_clock::time_point(facts.LastModified),
                         facts.ETag.HasValue() ? facts.ETag.ToString() : "");
  }

  Azure::Storage::Blobs::BlockBlobClient blob(const StoreUrl& object) const;

  std::unique_ptr<Azure::Storage::Blobs::BlobServiceClient> service_;
};

}}}  // namespace widen
