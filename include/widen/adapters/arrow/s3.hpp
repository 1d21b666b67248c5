// S3 through Arrow alone, which has no conditional write.
#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/io/file.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/adapters/arrow/object_storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

inline StoreWording s3_wording(const Options& options) {
  return {"s3", {options.s3_access_key, options.s3_secret_key, options.s3_session_token}};
}

inline Result<arrow::fs::S3Options> s3_settings(const Options& options) {
  if (options.s3_access_key.empty() != options.s3_secret_key.empty())
    return usage_error(errors::invalid_option_value, "Only one of s3.accessKey and s3.secretKey is given", "Give both");
  WIDEN_TRY(s3_wording(options).outcome(arrow::fs::EnsureS3Initialized(), "start S3", ""));
  arrow::fs::S3Options settings =
      options.s3_access_key.empty()
          ? arrow::fs::S3Options::Defaults()
          : arrow::fs::S3Options::FromAccessKey(options.s3_access_key, options.s3_secret_key, options.s3_session_token);
  settings.region = or_variable(options.s3_region, {"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (settings.region.empty()) settings.region = "us-east-1";
  settings.endpoint_override = or_variable(options.s3_endpoint, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  // A small file then takes one request, and every failure is the status of the call that caused it.
  settings.allow_delayed_open = true;
  settings.background_writes = false;
  return settings;
}

class ArrowS3Client : public StoreClient {
 public:
  /// `Client` is this class, or one that adds to it.
  template <class Client = ArrowS3Client>
  static Result<std::shared_ptr<StoreClient>> connect(const Options& options) {
    const Result<arrow::fs::S3Options> settings = s3_settings(options);
    WIDEN_TRY(settings);
    const auto client = std::make_shared<Client>(*settings);
    client->wording = s3_wording(options);
    if (options.s3_single_writer) client->creates = Creates::by_looking_first;
    client->connect_to_ = [options](const std::string& region) {
      Options moved = options;
      moved.s3_region = region;
      return connect<Client>(moved);
    };
    WIDEN_TRY(client->wording.outcome(arrow::fs::S3FileSystem::Make(*settings).Value(&client->files), "start S3", ""));
    return std::shared_ptr<StoreClient>(client);
  }

  explicit ArrowS3Client(const arrow::fs::S3Options& /*settings*/) { creates = Creates::not_at_all; }

  arrow::Result<bool> put(const StoreUrl& object, const std::string& local_path, bool /*must_be_absent*/) override {
    // Arrow's CopyFiles would drop the status of the close, which is the call that stores the object.
    ARROW_ASSIGN_OR_RAISE(const auto stream, files->OpenOutputStream(object.path()));
    const arrow::Status sent = send(local_path, *stream);
    if (sent.ok()) return true;
    // Arrow's destructor would store the part that it has. If this fails too, the first failure says more.
    static_cast<void>(stream->Abort());
    return sent;
  }

  arrow::Status erase(const StoreUrl& object) override {
    const arrow::Status status = files->DeleteFile(object.path());
    return arrow::internal::ErrnoFromStatus(status) == ENOENT ? arrow::Status::OK() : status;
  }

  /// S3 names the region when it is asked about a bucket, and Arrow puts that into its message.
  std::shared_ptr<StoreClient> for_region_of(const std::string& bucket) override {
    constexpr std::string_view lead = "the bucket is located in '";
    const std::string message = files->GetFileInfo(bucket).status().message();
    if (message.find(lead) == std::string::npos) return nullptr;
    const std::size_t start = message.find(lead) + lead.size();
    const Result<std::shared_ptr<StoreClient>> moved =
        connect_to_(message.substr(start, message.find('\'', start) - start));
    return moved ? *moved : nullptr;
  }

 private:
  static arrow::Status send(const std::string& local_path, arrow::io::OutputStream& object) {
    ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(local_path));
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const auto bytes, file->Read(std::int64_t{1} << 20U));
      if (bytes->size() == 0) return object.Close();
      ARROW_RETURN_NOT_OK(object.Write(bytes->data(), bytes->size()));
    }
  }

  std::function<Result<std::shared_ptr<StoreClient>>(const std::string& region)> connect_to_;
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
