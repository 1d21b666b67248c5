#include "plugins/cloud/gcs.hpp"

#include <chrono>
#include <iterator>
#include <string_view>

#include "io/descriptor.hpp"
#include "io/option_layers.hpp"
#include "io/store_options.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::shared_ptr<StoreClient>> GcsClient::connect(const Options& options) {
  namespace cloud = google::cloud;
  const std::string endpoint = without_last_slash(store_options(options).gcs_endpoint);
  const std::string token = store_options(options).gcs_access_token;
  const std::string key_file = store_options(options).gcs_key_file;
  const std::string_view scheme = scheme_of(endpoint);
  WIDEN_TRY(check_endpoint("gcs.endpoint", endpoint));
  if (!endpoint.empty() && scheme != "http://" && scheme != "https://")
    return invalid_value("gcs.endpoint", cited(endpoint), "a URL in http:// or https://");

  std::shared_ptr<cloud::Credentials> credentials = cloud::MakeInsecureCredentials();
  if (!token.empty()) {
    // Only the store knows when it ends.
    credentials = cloud::MakeAccessTokenCredentials(token, std::chrono::system_clock::now() + std::chrono::years(10));
  } else if (!key_file.empty()) {
    const Result<std::string> key = read_whole_file(key_file);
    // People give the key itself by mistake, so the message does not show the option's value.
    if (!key)
      return input_error(key.error().error_class, key.error().message, "Give the path of the key's file, not the key",
                         "gcs.keyFile");
    credentials = cloud::MakeServiceAccountCredentials(*key);
  } else if (scheme != "http://") {
    credentials = cloud::MakeGoogleDefaultCredentials();
  }

  cloud::Options settings;
  settings.set<cloud::UnifiedCredentialsOption>(credentials);
  // The library's own limit is a quarter of an hour.
  settings.set<cloud::storage::RetryPolicyOption>(
      cloud::storage::LimitedTimeRetryPolicy(std::chrono::seconds(5)).clone());
  if (!endpoint.empty()) settings.set<cloud::storage::RestEndpointOption>(endpoint);
  const auto client = std::make_shared<GcsClient>(std::move(settings));
  client->wording = {"gcs", {token}};
  return std::shared_ptr<StoreClient>(client);
}

GcsClient::Lease GcsClient::client() {
  using google::cloud::storage::Client;
  std::unique_ptr<Client> lent;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    lent = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!lent) lent = std::make_unique<Client>(options_);
  const auto take_back = [this](Client* returned) {
    const std::lock_guard lock(mutex_);
    idle_.emplace_back(returned);
  };
  return {lent.release(), take_back};
}

arrow::Result<std::vector<StoredFile>> GcsClient::list(const StoreUrl& folder) {
  using google::cloud::storage::Prefix;
  std::vector<StoredFile> files;
  const Lease own = client();
  for (const auto& object : own->ListObjects(folder.bucket, folder.key.empty() ? Prefix() : Prefix(folder.key + "/"))) {
    ARROW_RETURN_NOT_OK(status_of(object.status(), StoreFault::no_bucket));
    if (!is_folder(*object)) files.push_back(described(folder, *object));
  }
  return files;
}

arrow::Result<StoredFile> GcsClient::describe(const StoreUrl& object) {
  const auto facts = client()->GetObjectMetadata(object.bucket, object.key);
  ARROW_RETURN_NOT_OK(status_of(facts.status()));
  if (is_folder(*facts)) return store_failure(StoreFault::no_object, "it is a folder");
  return described(object, *facts);
}

arrow::Result<std::int64_t> GcsClient::read(const StoredFile& object, std::int64_t offset, std::span<char> space) {
  namespace storage = google::cloud::storage;
  const StoreUrl url(object.path);
  const Lease own = client();
  storage::ObjectReadStream stream =
      own->ReadObject(url.bucket, url.key, storage::ReadRange(offset, offset + std::ssize(space)),
                      object.is_gzip_encoded ? storage::AcceptEncodingGzip() : storage::AcceptEncoding());
  stream.read(space.data(), std::ssize(space));
  ARROW_RETURN_NOT_OK(status_of(stream.status()));
  return stream.gcount();
}

arrow::Status GcsClient::put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) {
  using google::cloud::storage::IfGenerationMatch;
  const IfGenerationMatch condition = must_be_absent ? IfGenerationMatch(0) : IfGenerationMatch();
  return status_of(client()->UploadFile(local_path, object.bucket, object.key, condition).status(),
                   StoreFault::no_bucket);
}

arrow::Status GcsClient::copy(const StoredFile& object, const StoreUrl& to) {
  const StoreUrl from(object.path);
  const auto condition = only_for<google::cloud::storage::IfSourceGenerationMatch>(object);
  return status_of(client()->RewriteObjectBlocking(from.bucket, from.key, to.bucket, to.key, condition).status());
}

arrow::Status GcsClient::erase(const StoredFile& object) {
  const StoreUrl url(object.path);
  return status_of(
      client()->DeleteObject(url.bucket, url.key, only_for<google::cloud::storage::IfGenerationMatch>(object)));
}

bool GcsClient::is_folder(const google::cloud::storage::ObjectMetadata& object) {
  return object.name().ends_with('/') || (object.size() == 0 && object.has_metadata("arrow/gcsfs"));
}

StoredFile GcsClient::described(const StoreUrl& bucket, const google::cloud::storage::ObjectMetadata& object) {
  StoredFile file = stored_object(bucket, object.name(), static_cast<std::int64_t>(object.size()),
                                  object.time_created(), std::to_string(object.generation()));
  file.is_gzip_encoded = equal_ignoring_case(object.content_encoding(), "gzip");
  return file;
}

arrow::Status GcsClient::status_of(const google::cloud::Status& status, StoreFault not_found) {
  using google::cloud::StatusCode;
  if (status.ok()) return arrow::Status::OK();
  const bool may_pass = !google::cloud::storage::LimitedErrorCountRetryPolicy(0).IsPermanentFailure(status);
  const StoreFault fault = may_pass                                           ? StoreFault::passing
                           : status.code() == StatusCode::kNotFound           ? not_found
                           : status.code() == StatusCode::kFailedPrecondition ? StoreFault::condition_unmet
                           : status.code() == StatusCode::kOutOfRange         ? StoreFault::past_the_end
                                                                              : StoreFault::other;
  return store_failure(fault,
                       "GCS Error " + google::cloud::StatusCodeToString(status.code()) + ": " + status.message());
}

}}}  // namespace widen
