// What Arrow lacks for S3: a write on condition, and a read and a delete that take one request each.
#pragma once

#include <aws/core/Aws.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/PutObjectRequest.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>

#include "widen/adapters/arrow/s3.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::atomic<bool> has_started_aws = false;

template <class Configuration>
Configuration aws_configuration(const std::string& region, const std::string& endpoint) {
  // Arrow has started the library, unless it has a copy of its own. Starts are counted, so this one also keeps the
  // library up for a client that outlives Arrow's.
  static std::once_flag started;
  std::call_once(started, [] {
    Aws::InitAPI({});
    has_started_aws = true;
  });
  Aws::Client::ClientConfigurationInitValues start;
  start.shouldDisableIMDS = true;
  Configuration configuration(start);
  configuration.region = region;
  configuration.endpointOverride = endpoint;
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(5, 50);
  return configuration;
}

template <class AwsError>
arrow::Status aws_failure(const AwsError& error) {
  const int code = static_cast<int>(error.GetResponseCode());
  return arrow::Status::IOError("AWS Error ", error.GetExceptionName(),
                                code < 0 ? " (no reply)" : " (HTTP status " + std::to_string(code) + ")", ": ",
                                error.GetMessage());
}

class S3Client final : public ArrowS3Client {
 public:
  explicit S3Client(const arrow::fs::S3Options& settings)
      : ArrowS3Client(settings), s3_(settings.credentials_provider, nullptr, configuration_of(settings)) {
    creates = Creates::by_condition;
  }

  arrow::Result<std::int64_t> read(const StoreUrl& object, std::int64_t offset, std::span<char> space) override {
    const std::string range = "bytes=" + std::to_string(offset) + "-" + std::to_string(offset + std::ssize(space) - 1);
    const auto answer = s3_.GetObject(
        Aws::S3::Model::GetObjectRequest().WithBucket(object.bucket).WithKey(object.key).WithRange(range));
    if (!answer.IsSuccess()) return aws_failure(answer.GetError());
    return answer.GetResult().GetBody().read(space.data(), std::ssize(space)).gcount();
  }

  arrow::Result<bool> put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) override {
    if (!must_be_absent) return ArrowS3Client::put(object, local_path, false);
    using Aws::Http::HttpResponseCode;
    for (int attempt = 1;; ++attempt) {
      const auto body = std::make_shared<std::fstream>(local_path, std::ios::in | std::ios::binary);
      if (!*body) return arrow::Status::IOError("its temporary file cannot be opened");
      Aws::S3::Model::PutObjectRequest request;
      request.WithBucket(object.bucket).WithKey(object.key).WithIfNoneMatch("*").SetBody(body);
      request.SetContentType("application/octet-stream");
      const auto answer = s3_.PutObject(request);
      if (answer.IsSuccess()) return true;
      const HttpResponseCode code = answer.GetError().GetResponseCode();
      if (code == HttpResponseCode::PRECONDITION_FAILED) return false;
      // This is S3's answer while another write to the key is under way, which may yet fail.
      if (code != HttpResponseCode::CONFLICT || attempt == 10) return aws_failure(answer.GetError());
      std::this_thread::sleep_for(std::chrono::milliseconds(20) * attempt);
    }
  }

  arrow::Status erase(const StoreUrl& object) override {
    const auto answer =
        s3_.DeleteObject(Aws::S3::Model::DeleteObjectRequest().WithBucket(object.bucket).WithKey(object.key));
    return answer.IsSuccess() ? arrow::Status::OK() : aws_failure(answer.GetError());
  }

 private:
  static Aws::S3::S3ClientConfiguration configuration_of(const arrow::fs::S3Options& settings) {
    auto configuration = aws_configuration<Aws::S3::S3ClientConfiguration>(settings.region, settings.endpoint_override);
    configuration.useVirtualAddressing = settings.endpoint_override.empty();
    configuration.disableExpectHeader = true;
    // Many stores other than Amazon's do not know the checksums that the library would add after the body.
    configuration.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
    configuration.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
    return configuration;
  }

  Aws::S3::S3Client s3_;
};

}}}  // namespace widen
