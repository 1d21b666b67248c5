#include "plugins/arrow/s3.hpp"

#include <arrow/util/base64.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <initializer_list>
#include <iterator>
#include <string_view>

#include "io/store_options.hpp"
#include "plugins/arrow/object_storage.hpp"
#include "widen/adapters/arrow.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

namespace {

/// The proxy that libcurl would take from the environment for an endpoint. It is empty if there is none. Arrow keeps it
/// from looking there.
std::string proxy_for(const std::string& endpoint) {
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

}  // namespace

StoreWording s3_wording(const Options& options) {
  return {"s3",
          {store_options(options).s3_access_key, store_options(options).s3_secret_key,
           store_options(options).s3_session_token, store_options(options).s3_customer_key}};
}

Result<arrow::fs::S3Options> s3_settings(const Options& options) {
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
  if (const std::string& key = store_options(options).s3_customer_key; !key.empty()) {
    constexpr std::size_t key_bytes = 32;
    settings.sse_customer_key = arrow::util::base64_decode(key);
    if (settings.sse_customer_key.size() != key_bytes)
      return usage_error(errors::invalid_option_value, "MASTER_KEY is no key of 256 bits in base64",
                         "Give the key that the files were stored with");
    if (endpoint.starts_with("http://"))
      return usage_error(errors::invalid_option_value,
                         "MASTER_KEY goes with each request, and the endpoint would take it unencrypted",
                         "Give an endpoint with https://");
  }
  // A small file then takes one request, and every failure is the status of the call that caused it.
  settings.allow_delayed_open = true;
  settings.background_writes = false;
  return settings;
}

std::shared_ptr<StoreClient> AnyS3Client::for_region_of(const std::string& bucket) {
  return connect_to_(region_of(bucket));
}

arrow::Result<std::shared_ptr<ArrowS3Client>> ArrowS3Client::make(arrow::fs::S3Options settings) {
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

arrow::Result<std::vector<StoredFile>> ArrowS3Client::list(const StoreUrl& folder) {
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

arrow::Result<StoredFile> ArrowS3Client::describe(const StoreUrl& object) {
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

arrow::Result<std::int64_t> ArrowS3Client::read(const StoredFile& object, std::int64_t offset, std::span<char> space) {
  const auto file = files_->OpenInputFile(StoreUrl(object.path).path());
  ARROW_RETURN_NOT_OK(classified(file.status()));
  ARROW_ASSIGN_OR_RAISE(const std::int64_t size, (*file)->GetSize());
  const arrow::Result<std::int64_t> got = (*file)->ReadAt(offset, std::ssize(space), space.data());
  ARROW_RETURN_NOT_OK(classified(got.status()));
  return whole_body(*got, std::min<std::int64_t>(std::ssize(space), size - offset));
}

arrow::Status ArrowS3Client::put(const StoreUrl& object, const std::string& local_path, bool /*must_be_absent*/) {
  // Arrow's CopyFiles would drop the status of the close, which is the call that stores the object.
  ARROW_ASSIGN_OR_RAISE(const auto stream, files_->OpenOutputStream(object.path()));
  const arrow::Status sent = send(local_path, *stream);
  // Arrow's destructor would store the part that it has. If this fails too, the first failure says more.
  if (!sent.ok()) static_cast<void>(stream->Abort());
  return classified(sent);
}

arrow::Status ArrowS3Client::copy(const StoredFile& object, const StoreUrl& to) {
  const StoreUrl from(object.path);
  ARROW_ASSIGN_OR_RAISE(const StoredFile now, describe(from));
  if (!is_same_version(now, object)) return store_failure(StoreFault::condition_unmet, "it has changed");
  return classified(files_->CopyFile(from.path(), to.path()));
}

arrow::Status ArrowS3Client::erase(const StoredFile& object) {
  return classified(files_->DeleteFile(StoreUrl(object.path).path()));
}

arrow::Status ArrowS3Client::classified(const arrow::Status& status) {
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

std::string ArrowS3Client::region_of(const std::string& bucket) {
  constexpr std::string_view lead = "the bucket is located in '";
  const std::string message = files_->GetFileInfo(bucket).status().message();
  if (message.find(lead) == std::string::npos) return "";
  const std::size_t start = message.find(lead) + lead.size();
  return message.substr(start, message.find('\'', start) - start);
}

arrow::Status ArrowS3Client::send(const std::string& local_path, arrow::io::OutputStream& object) {
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(local_path));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto bytes, file->Read(std::int64_t{1} << 20U));
    if (bytes->size() == 0) return object.Close();
    ARROW_RETURN_NOT_OK(object.Write(bytes->data(), bytes->size()));
  }
}

Result<std::shared_ptr<Storage>> storage_over(const Result<std::shared_ptr<StoreClient>>& client) {
  WIDEN_TRY(client);
  return std::shared_ptr<Storage>(std::make_shared<ObjectStorage>(*client));
}

}  // namespace detail

Status finish_arrow() { return detail::s3_wording({}).outcome(arrow::fs::EnsureS3Finalized(), "shut S3 down", ""); }

}}  // namespace widen
