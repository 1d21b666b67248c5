#include "plugins/cloud/s3.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iterator>
#include <thread>

#include "plugins/cloud/aws.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

arrow::Result<std::shared_ptr<S3Client>> S3Client::make(const arrow::fs::S3Options& settings) {
  return std::make_shared<S3Client>(settings);
}

arrow::Result<std::vector<StoredFile>> S3Client::list(const StoreUrl& folder) {
  Aws::S3::Model::ListObjectsV2Request request;
  // XML cannot hold every character of a key.
  request.WithBucket(folder.bucket).WithEncodingType(Aws::S3::Model::EncodingType::url);
  if (!folder.key.empty()) request.SetPrefix(folder.key + "/");
  for (std::vector<StoredFile> files;;) {
    const auto answer = s3_.ListObjectsV2(request);
    ARROW_RETURN_NOT_OK(aws_status(answer));
    const Aws::S3::Model::ListObjectsV2Result& page = answer.GetResult();
    const bool is_encoded = page.GetEncodingType() == Aws::S3::Model::EncodingType::url;
    for (const Aws::S3::Model::Object& object : page.GetContents()) {
      const std::string key = is_encoded ? form_decoded(object.GetKey()) : object.GetKey();
      if (key.ends_with('/')) continue;
      files.push_back(stored_object(folder, key, object.GetSize(), object.GetLastModified().UnderlyingTimestamp(),
                                    object.GetETag()));
    }
    if (!page.GetIsTruncated()) return files;
    if (page.GetNextContinuationToken().empty()) return arrow::Status::IOError("the listing names no next page");
    request.SetContinuationToken(page.GetNextContinuationToken());
  }
}

arrow::Result<StoredFile> S3Client::describe(const StoreUrl& object) {
  const auto answer = s3_.HeadObject(request_to_read<Aws::S3::Model::HeadObjectRequest>(object));
  ARROW_RETURN_NOT_OK(aws_status(answer));
  const Aws::S3::Model::HeadObjectResult& facts = answer.GetResult();
  // Hadoop marks a folder so.
  if (facts.GetContentLength() == 0 && facts.GetContentType().starts_with("application/x-directory"))
    return store_failure(StoreFault::no_object, "it is a folder");
  return stored_object(object, object.key, facts.GetContentLength(), facts.GetLastModified().UnderlyingTimestamp(),
                       facts.GetETag());
}

arrow::Result<std::int64_t> S3Client::read(const StoredFile& object, std::int64_t offset, std::span<char> space) {
  const auto answer = s3_.GetObject(request_to_read<Aws::S3::Model::GetObjectRequest>(StoreUrl(object.path))
                                        .WithRange(range_of(offset, std::ssize(space))));
  ARROW_RETURN_NOT_OK(aws_status(answer));
  const Aws::S3::Model::GetObjectResult& reply = answer.GetResult();
  const std::int64_t got = reply.GetBody().read(space.data(), std::ssize(space)).gcount();
  return whole_body(got, reply.GetContentLength() == 0 ? got : reply.GetContentLength());
}

arrow::Status S3Client::put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) {
  for (int attempt = 1;; ++attempt) {
    const auto body = std::make_shared<std::fstream>(local_path, std::ios::in | std::ios::binary);
    if (!*body) return arrow::Status::IOError("its temporary file cannot be opened");
    auto request = request_for<Aws::S3::Model::PutObjectRequest>(object);
    // A bucket with Object Lock demands a checksum, and this is the one that every store knows.
    request.SetContentMD5(Aws::Utils::HashingUtils::Base64Encode(Aws::Utils::HashingUtils::CalculateMD5(*body)));
    request.SetBody(body);
    request.SetContentType("application/octet-stream");
    if (must_be_absent) request.SetIfNoneMatch("*");
    const auto answer = s3_.PutObject(request);
    // This is S3's answer while another write to the key is under way, which may yet fail.
    const bool is_busy =
        !answer.IsSuccess() && answer.GetError().GetResponseCode() == Aws::Http::HttpResponseCode::CONFLICT;
    if (!is_busy || attempt == 10) return aws_status(answer);
    std::this_thread::sleep_for(std::chrono::milliseconds(20) * attempt);
  }
}

arrow::Status S3Client::copy(const StoredFile& object, const StoreUrl& to) {
  constexpr std::uint64_t most_in_one_request = 5'000'000'000;
  if (object.size > most_in_one_request) return copy_in_parts(object, to);
  return aws_status(s3_.CopyObject(copy_request<Aws::S3::Model::CopyObjectRequest>(object, to)));
}

arrow::Status S3Client::erase(const StoredFile& object) {
  auto request = request_for<Aws::S3::Model::DeleteObjectRequest>(StoreUrl(object.path));
  if (!object.tag.empty()) request.SetIfMatch(quoted_tag(object));
  return aws_status(s3_.DeleteObject(request));
}

Aws::S3::S3ClientConfiguration S3Client::configuration_of(const arrow::fs::S3Options& settings) {
  auto configuration = aws_configuration<Aws::S3::S3ClientConfiguration>(settings.region, settings.endpoint_override);
  configuration.useVirtualAddressing = settings.endpoint_override.empty();
  configuration.disableExpectHeader = true;
  // Many stores other than Amazon's do not know the checksums that the library would add after the body.
  configuration.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  configuration.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  // A store may say nothing while it copies, and the library gives up after three seconds of that.
  configuration.requestTimeoutMs = 60'000;
  return configuration;
}

std::string S3Client::range_of(std::int64_t offset, std::int64_t size) {
  return "bytes=" + std::to_string(offset) + "-" + std::to_string(offset + size - 1);
}

arrow::Status S3Client::copy_in_parts(const StoredFile& object, const StoreUrl& to) {
  const auto facts = s3_.HeadObject(request_for<Aws::S3::Model::HeadObjectRequest>(StoreUrl(object.path)));
  ARROW_RETURN_NOT_OK(aws_status(facts));
  auto start = request_for<Aws::S3::Model::CreateMultipartUploadRequest>(to);
  start.WithMetadata(facts.GetResult().GetMetadata()).SetContentType(facts.GetResult().GetContentType());
  const auto upload = s3_.CreateMultipartUpload(start);
  ARROW_RETURN_NOT_OK(aws_status(upload));
  const std::string& id = upload.GetResult().GetUploadId();
  arrow::Status copied = copy_parts(object, to, id);
  // The parts would be kept, and paid for, without end. If this fails too, the first failure says more.
  if (!copied.ok())
    s3_.AbortMultipartUpload(request_for<Aws::S3::Model::AbortMultipartUploadRequest>(to).WithUploadId(id));
  return copied;
}

arrow::Status S3Client::copy_parts(const StoredFile& object, const StoreUrl& to, const std::string& id) {
  constexpr std::int64_t most_parts = 10'000;
  const auto size = static_cast<std::int64_t>(object.size);
  const std::int64_t part_size = std::max(std::int64_t{512} << 20U, size / most_parts + 1);
  Aws::S3::Model::CompletedMultipartUpload parts;
  for (std::int64_t offset = 0; offset < size; offset += part_size) {
    const int number = static_cast<int>(offset / part_size) + 1;
    const auto part =
        s3_.UploadPartCopy(copy_request<Aws::S3::Model::UploadPartCopyRequest>(object, to)
                               .WithUploadId(id)
                               .WithPartNumber(number)
                               .WithCopySourceRange(range_of(offset, std::min(part_size, size - offset))));
    ARROW_RETURN_NOT_OK(aws_status(part));
    parts.AddParts(Aws::S3::Model::CompletedPart().WithPartNumber(number).WithETag(
        part.GetResult().GetCopyPartResult().GetETag()));
  }
  return aws_status(s3_.CompleteMultipartUpload(
      request_for<Aws::S3::Model::CompleteMultipartUploadRequest>(to).WithUploadId(id).WithMultipartUpload(parts)));
}

std::string S3Client::region_of(const std::string& bucket) {
  const auto answer = s3_.HeadBucket(Aws::S3::Model::HeadBucketRequest().WithBucket(bucket));
  if (answer.IsSuccess()) return "";
  const Aws::Http::HeaderValueCollection& headers = answer.GetError().GetResponseHeaders();
  const auto found = headers.find("x-amz-bucket-region");
  return found == headers.end() ? "" : found->second;
}

}}}  // namespace widen
