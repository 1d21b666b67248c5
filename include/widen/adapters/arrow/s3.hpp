// S3 through Arrow alone, which has no conditional write.
#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/io/file.h>
#include <arrow/util/io_util.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/arrow/object_storage.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

inline StoreWording s3_wording(const Options& options) {
  return {"s3",
          {store_options(options).s3_access_key, store_options(options).s3_secret_key,
           store_options(options).s3_session_token}};
}

inline Result<arrow::fs::S3Options> s3_settings(const Options& options) {
  if (store_options(options).s3_access_key.empty() != store_options(options).s3_secret_key.empty())
    return usage_error(errors::invalid_option_value, "Only one of s3.accessKey and s3.secretKey is given", "Give both");
  const std::string endpoint =
      or_variable(store_options(options).s3_endpoint, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  WIDEN_TRY(check_endpoint(store_options(options).s3_endpoint.empty() ? "AWS_ENDPOINT_URL" : "s3.endpoint", endpoint));
  WIDEN_TRY(s3_wording(options).outcome(arrow::fs::EnsureS3Initialized(), "start S3", ""));
  arrow::fs::S3Options settings = store_options(options).s3_access_key.empty()
                                      ? arrow::fs::S3Options::Defaults()
                                      : arrow::fs::S3Options::FromAccessKey(store_options(options).s3_access_key,
                                                                            store_options(options).s3_secret_key,
                                                                            store_options(options).s3_session_token);
  settings.region = or_variable(store_options(options).s3_region, {"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (settings.region.empty()) settings.region = "us-east-1";
  settings.endpoint_override = endpoint;
  // A small file then takes one request, and every failure is the status of the call that caused it.
  settings.allow_delayed_open = true;
  settings.background_writes = false;
  return settings;
}

/// The proxy that libcurl would take from the environment for an endpoint; empty if there is none. Arrow keeps it from
/// looking there.
inline std::string proxy_for(const std::string& endpoint) {
  const std::string authority = endpoint.empty() ? "s3.amazonaws.com" : StoreUrl(endpoint).bucket;
  const std::string host = "." + fold_case(authority.substr(0, authority.rfind(':')));
  for (const std::string& entry : split_text(or_variable("", {"no_proxy", "NO_PROXY"}), ',')) {
    const std::string name = fold_case(trim(entry));
    if (name == "*" || (!name.empty() && host.ends_with(name.starts_with('.') ? name : "." + name))) return "";
  }
  const std::string proxy = endpoint.starts_with("http://")
                                ? or_variable("", {"http_proxy", "all_proxy", "ALL_PROXY"})
                                : or_variable("", {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"});
  return proxy.empty() || !scheme_of(proxy).empty() ? proxy : "http://" + proxy;
}

/// What the two clients for S3 share: how they are made, also anew for another region.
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

  std::shared_ptr<StoreClient> for_region_of(const std::string& bucket) override {
    return connect_to_(region_of(bucket));
  }

 private:
  /// S3 names the region when it is asked about a bucket. Empty if it does not.
  virtual std::string region_of(const std::string& bucket) = 0;

  std::function<std::shared_ptr<StoreClient>(const std::string& region)> connect_to_;
};

/// Its listings have no ETags, and none of its requests has a condition.
class ArrowS3Client final : public AnyS3Client {
 public:
  static arrow::Result<std::shared_ptr<ArrowS3Client>> make(arrow::fs::S3Options settings) {
    if (const std::string proxy = proxy_for(settings.endpoint_override); !proxy.empty()) {
      const arrow::Result<arrow::fs::S3ProxyOptions> parsed = arrow::fs::S3ProxyOptions::FromUri(proxy);
      // Arrow's own message would show the proxy's password.
      if (!parsed.ok()) return arrow::Status::Invalid("the proxy that the environment names is no URL");
      settings.proxy_options = *parsed;
    }
    const auto client = std::make_shared<ArrowS3Client>();
    client->creates = Creates::not_at_all;
    ARROW_ASSIGN_OR_RAISE(client->files_, arrow::fs::S3FileSystem::Make(settings));
    return client;
  }

  arrow::Result<std::vector<StoredFile>> list(const StoreUrl& folder) override {
    arrow::fs::FileSelector selector;
    selector.base_dir = folder.path();
    selector.recursive = true;  // With `allow_not_found`, a missing bucket would pass for an empty folder.
    const arrow::Result<arrow::fs::FileInfoVector> entries = files_->GetFileInfo(selector);
    const arrow::Status status = classified(entries.status());
    std::vector<StoredFile> files;
    if (is_fault(status, StoreFault::no_object)) return files;
    ARROW_RETURN_NOT_OK(status);
    for (const arrow::fs::FileInfo& entry : *entries) {
      if (!entry.IsFile()) continue;
      files.push_back(stored_object(folder, entry.path().substr(folder.bucket.size() + 1), entry.size(),
                                    std::chrono::floor<std::chrono::seconds>(entry.mtime()), ""));
    }
    return files;
  }

  /// Opening a file takes one request. Arrow's GetFileInfo would add a listing, to see whether it is a folder.
  arrow::Result<StoredFile> describe(const StoreUrl& object) override {
    const auto file = files_->OpenInputFile(object.path());
    ARROW_RETURN_NOT_OK(classified(file.status()));
    ARROW_ASSIGN_OR_RAISE(const std::int64_t size, (*file)->GetSize());
    ARROW_ASSIGN_OR_RAISE(const auto facts, (*file)->ReadMetadata());
    ARROW_ASSIGN_OR_RAISE(const std::string time, facts->Get("Last-Modified"));
    std::tm parts{};
    if (::strptime(time.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) == nullptr)
      return arrow::Status::IOError("the store gives the time ", time);
    return stored_object(object, object.key, size, std::chrono::system_clock::from_time_t(::timegm(&parts)),
                         facts->Get("ETag").ValueOr(""));
  }

  arrow::Result<std::int64_t> read(const StoredFile& object, std::int64_t offset, std::span<char> space) override {
    const auto file = files_->OpenInputFile(StoreUrl(object.path).path());
    ARROW_RETURN_NOT_OK(classified(file.status()));
    ARROW_ASSIGN_OR_RAISE(const std::int64_t size, (*file)->GetSize());
    const arrow::Result<std::int64_t> got = (*file)->ReadAt(offset, std::ssize(space), space.data());
    ARROW_RETURN_NOT_OK(classified(got.status()));
    return whole_body(*got, std::min<std::int64_t>(std::ssize(space), size - offset));
  }

  arrow::Status put(const StoreUrl& object, const std::string& local_path, bool /*must_be_absent*/) override {
    // Arrow's CopyFiles would drop the status of the close, which is the call that stores the object.
    ARROW_ASSIGN_OR_RAISE(const auto stream, files_->OpenOutputStream(object.path()));
    const arrow::Status sent = send(local_path, *stream);
    // Arrow's destructor would store the part that it has. If this fails too, the first failure says more.
    if (!sent.ok()) static_cast<void>(stream->Abort());
    return classified(sent);
  }

  arrow::Status copy(const StoredFile& object, const StoreUrl& to) override {
    const StoreUrl from(object.path);
    ARROW_ASSIGN_OR_RAISE(const StoredFile now, describe(from));
    if (!is_same_version(now, object)) return store_failure(StoreFault::condition_unmet, "it has changed");
    return classified(files_->CopyFile(from.path(), to.path()));
  }

  arrow::Status erase(const StoredFile& object) override {
    return classified(files_->DeleteFile(StoreUrl(object.path).path()));
  }

 private:
  /// Arrow tells the kind of a failure only in its message.
  static arrow::Status classified(const arrow::Status& status) {
    if (status.ok()) return status;
    const std::string& message = status.message();
    const auto mentions = [&](std::initializer_list<std::string_view> words) {
      return std::any_of(words.begin(), words.end(),
                         [&](std::string_view word) { return message.find(word) != std::string::npos; });
    };
    if (mentions({"Error NO_SUCH_BUCKET"})) return store_failure(StoreFault::no_bucket, message);
    if (arrow::internal::ErrnoFromStatus(status) == ENOENT) return store_failure(StoreFault::no_object, message);
    const bool may_pass = mentions({"Error NETWORK_CONNECTION", "Error SERVICE_UNAVAILABLE", "Error INTERNAL_FAILURE",
                                    "Error SLOW_DOWN", "Error THROTTLING", "Throttl", "Error REQUEST_TIMEOUT",
                                    "(HTTP status 5", "(HTTP status 429", "(HTTP status 408"});
    return may_pass ? store_failure(StoreFault::passing, message) : status;
  }

  std::string region_of(const std::string& bucket) override {
    constexpr std::string_view lead = "the bucket is located in '";
    const std::string message = files_->GetFileInfo(bucket).status().message();
    if (message.find(lead) == std::string::npos) return "";
    const std::size_t start = message.find(lead) + lead.size();
    return message.substr(start, message.find('\'', start) - start);
  }

  static arrow::Status send(const std::string& local_path, arrow::io::OutputStream& object) {
    ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(local_path));
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const auto bytes, file->Read(std::int64_t{1} << 20U));
      if (bytes->size() == 0) return object.Close();
      ARROW_RETURN_NOT_OK(object.Write(bytes->data(), bytes->size()));
    }
  }

  std::shared_ptr<arrow::fs::FileSystem> files_;
};

inline Result<std::shared_ptr<Storage>> storage_over(const Result<std::shared_ptr<StoreClient>>& client) {
  WIDEN_TRY(client);
  return std::shared_ptr<Storage>(std::make_shared<ObjectStorage>(*client));
}

}  // namespace detail

/// Shuts the AWS library down. Among the static objects it would crash.
inline Status finish_arrow() {
  return detail::s3_wording({}).outcome(arrow::fs::EnsureS3Finalized(), "shut S3 down", "");
}

}}  // namespace widen
