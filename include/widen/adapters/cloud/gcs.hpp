// Google Cloud Storage. Arrow lists, describes and copies its objects. It has no write on condition, and starts three
// requests to read one range.
#pragma once

#include <arrow/filesystem/gcsfs.h>
#include <arrow/util/io_util.h>
#include <google/cloud/credentials.h>
#include <google/cloud/storage/client.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "widen/adapters/arrow/store_client.hpp"
#include "widen/adapters/io/descriptor.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class GcsClient final : public StoreClient {
 public:
  static Result<std::shared_ptr<StoreClient>> connect(const Options& options) {
    namespace cloud = google::cloud;
    // The library's own limit is a quarter of an hour.
    constexpr std::chrono::seconds retry_time(5);
    const std::string endpoint = without_last_slash(extra_text(options, gcs_endpoint_option));
    const std::string token = extra_text(options, gcs_token_option);
    const std::string key_file = extra_text(options, gcs_key_file_option);
    const std::string_view scheme = scheme_of(endpoint);
    if (!endpoint.empty() && scheme != "http://" && scheme != "https://")
      return invalid_value(gcs_endpoint_option, cited(endpoint), "a URL in http:// or https://");

    arrow::fs::GcsOptions settings = arrow::fs::GcsOptions::Anonymous();
    std::shared_ptr<cloud::Credentials> credentials = cloud::MakeInsecureCredentials();
    if (!token.empty()) {
      // Only the store knows when it ends.
      const auto never = std::chrono::system_clock::now() + std::chrono::years(10);
      settings = arrow::fs::GcsOptions::FromAccessToken(token, never);
      credentials = cloud::MakeAccessTokenCredentials(token, never);
    } else if (!key_file.empty()) {
      const Result<std::string> key = read_whole_file(key_file);
      WIDEN_TRY(key);
      settings = arrow::fs::GcsOptions::FromServiceAccountCredentials(*key);
      credentials = cloud::MakeServiceAccountCredentials(*key);
    } else if (scheme != "http://") {
      settings = arrow::fs::GcsOptions::Defaults();
      credentials = cloud::MakeGoogleDefaultCredentials();
    }
    settings.scheme = scheme == "http://" ? "http" : "https";
    settings.endpoint_override = endpoint.substr(scheme.size());
    settings.retry_limit_seconds = retry_time.count();
    cloud::Options own;
    own.set<cloud::UnifiedCredentialsOption>(credentials);
    own.set<cloud::storage::RetryPolicyOption>(cloud::storage::LimitedTimeRetryPolicy(retry_time).clone());
    if (!endpoint.empty()) own.set<cloud::storage::RestEndpointOption>(endpoint);

    const auto client = std::make_shared<GcsClient>(std::move(own));
    client->wording = {"gcs", {token}};
    WIDEN_TRY(client->wording.outcome(arrow::fs::GcsFileSystem::Make(settings).Value(&client->files), "start GCS", ""));
    return std::shared_ptr<StoreClient>(client);
  }

  explicit GcsClient(google::cloud::Options options) : gcs_(std::move(options)) {}

  arrow::Result<std::int64_t> read(const StoreUrl& object, std::int64_t offset, std::span<char> space) override {
    google::cloud::storage::ObjectReadStream stream = client().ReadObject(
        object.bucket, object.key, google::cloud::storage::ReadRange(offset, offset + std::ssize(space)));
    stream.read(space.data(), std::ssize(space));
    ARROW_RETURN_NOT_OK(status_of(stream.status()));
    return stream.gcount();
  }

  arrow::Result<bool> put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override {
    using google::cloud::storage::IfGenerationMatch;
    const google::cloud::Status status = client()
                                             .UploadFile(local_path, object.bucket, object.key,
                                                         must_be_absent ? IfGenerationMatch(0) : IfGenerationMatch())
                                             .status();
    if (status.code() == google::cloud::StatusCode::kFailedPrecondition && must_be_absent) return false;
    ARROW_RETURN_NOT_OK(status_of(status));
    return true;
  }

  arrow::Status erase(const StoreUrl& object) override {
    const google::cloud::Status status = client().DeleteObject(object.bucket, object.key);
    return status.code() == google::cloud::StatusCode::kNotFound ? arrow::Status::OK() : status_of(status);
  }

 private:
  /// One client is not for two threads, but its copies are, and share its connections.
  google::cloud::storage::Client client() const { return gcs_; }

  /// In Arrow's words, which `may_pass` knows.
  static arrow::Status status_of(const google::cloud::Status& status) {
    if (status.ok()) return arrow::Status::OK();
    const arrow::Status failure = arrow::Status::IOError(
        "google::cloud::Status(", google::cloud::StatusCodeToString(status.code()), ": ", status.message(), ")");
    const bool is_missing = status.code() == google::cloud::StatusCode::kNotFound;
    return is_missing ? failure.WithDetail(arrow::internal::StatusDetailFromErrno(ENOENT)) : failure;
  }

  google::cloud::storage::Client gcs_;
};

}}}  // namespace widen
