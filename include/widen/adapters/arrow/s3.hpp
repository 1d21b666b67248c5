// Storage in S3, through Arrow's file system. Files travel whole, by way of temporary files.
#pragma once

#include <arrow/filesystem/s3fs.h>
#include <arrow/io/interfaces.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/io/storage.hpp"
#include "widen/base/options.hpp"
#include "widen/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class S3Storage final : public Storage {
 public:
  static Result<std::shared_ptr<Storage>> open(const Options& options) {
    if (options.s3_access_key.empty() != options.s3_secret_key.empty())
      return usage_error(errors::invalid_option_value, "Only one of s3.accessKey and s3.secretKey is given",
                         "Give both");
    WIDEN_TRY(outcome(arrow::fs::EnsureS3Initialized(), "start S3", ""));
    arrow::fs::S3Options settings = options.s3_access_key.empty()
                                        ? arrow::fs::S3Options::Defaults()
                                        : arrow::fs::S3Options::FromAccessKey(
                                              options.s3_access_key, options.s3_secret_key, options.s3_session_token);
    settings.region = options.s3_region.empty() ? "us-east-1" : options.s3_region;
    settings.endpoint_override = options.s3_endpoint;
    // A small file then takes one request, and every failure is the status of the call that caused it.
    settings.allow_delayed_open = true;
    settings.background_writes = false;
    const auto storage = std::make_shared<S3Storage>();
    WIDEN_TRY(outcome(arrow::fs::S3FileSystem::Make(settings).Value(&storage->s3_), "start S3", ""));
    return std::shared_ptr<Storage>(storage);
  }

  Result<std::vector<StoredFile>> list(const std::string& folder, const PathFilter& is_wanted) override {
    arrow::fs::FileSelector selector;
    selector.base_dir = key(folder);
    selector.recursive = selector.allow_not_found = true;
    arrow::fs::FileInfoVector entries;
    WIDEN_TRY(outcome(s3_->GetFileInfo(selector).Value(&entries), "list it", folder));
    std::vector<StoredFile> files;
    for (const arrow::fs::FileInfo& entry : entries) {
      if (entry.IsFile() && is_wanted(entry.path().substr(selector.base_dir.size() + 1)))
        files.push_back(stored(entry));
    }
    return files;
  }

  Result<std::optional<StoredFile>> find(const std::string& path) override {
    arrow::fs::FileInfo entry;
    WIDEN_TRY(outcome(s3_->GetFileInfo(key(path)).Value(&entry), "open it", path));
    return entry.IsFile() ? std::optional(stored(entry)) : std::nullopt;
  }

  Result<LocalFile> fetch(const std::string& path) override {
    Result<Draft> copy = draft(path);
    WIDEN_TRY(copy);
    std::shared_ptr<arrow::io::RandomAccessFile> object;
    std::int64_t size = 0;
    WIDEN_TRY(outcome(s3_->OpenInputFile(key(path)).Value(&object), "read it", path));
    WIDEN_TRY(outcome(object->GetSize().Value(&size), "read it", path));
    std::string bytes(static_cast<std::size_t>(std::min(size, chunk)), '\0');
    for (std::int64_t at = 0, got = 0; at < size; at += got) {
      WIDEN_TRY(outcome(object->ReadAt(at, std::min(size - at, chunk), bytes.data()).Value(&got), "read it", path));
      if (got == 0) return input_error(errors::file_changed, "The file shrank while it was read", "Run again", path);
      WIDEN_TRY(copy->file.write({bytes.data(), static_cast<std::size_t>(got)}));
    }
    WIDEN_TRY(copy->file.close());
    return copy->name;
  }

  Result<Draft> draft(const std::string& /*path*/) override {
    std::error_code ignored;
    return Draft::make(std::filesystem::absolute(std::filesystem::temp_directory_path(ignored), ignored), 0600);
  }

  Status move(const std::string& from, const std::string& to) override {
    return outcome(s3_->Move(key(from), key(to)), "move it", from);
  }

  Status remove(const std::string& path) override {
    const Result<std::optional<StoredFile>> there = find(path);
    WIDEN_TRY(there);
    return *there ? outcome(s3_->DeleteFile(key(path)), "delete it", path) : Status();
  }

 private:
  static constexpr std::string_view scheme = "s3://";
  static constexpr std::int64_t chunk = std::int64_t{16} << 20U;

  /// Looking first is not atomic, which is why a table here must have a single writer.
  Result<bool> place(const Draft& draft, const std::string& path, bool replaces) override {
    const Result<std::optional<StoredFile>> there = replaces ? std::optional<StoredFile>() : find(path);
    WIDEN_TRY(there);
    if (*there) return false;
    // Arrow's CopyFiles would drop the status of the close, which is the call that stores the object.
    std::shared_ptr<arrow::io::OutputStream> object;
    WIDEN_TRY(outcome(s3_->OpenOutputStream(key(path)).Value(&object), "write it", path));
    if (const Status sent = send(draft, *object, path); !sent) {
      // Arrow's destructor would store the part that it has. If this fails too, the first failure says more.
      static_cast<void>(object->Abort());
      return sent.error();
    }
    return true;
  }

  Status make_lasting(const std::string& /*path*/) override { return {}; }

  static Status send(const Draft& draft, arrow::io::OutputStream& object, const std::string& path) {
    const Result<Descriptor> file = Descriptor::open(*draft.name);
    WIDEN_TRY(file);
    WIDEN_TRY(draft.file.sync());  // A file system may report a failed write only now.
    for (std::vector<char> bytes(std::size_t{1} << 20U);;) {
      const Result<std::size_t> size = file->read(bytes);
      WIDEN_TRY(size);
      if (*size == 0) return outcome(object.Close(), "write it", path);
      WIDEN_TRY(outcome(object.Write(bytes.data(), static_cast<std::int64_t>(*size)), "write it", path));
    }
  }

  static std::string key(const std::string& path) { return path.substr(scheme.size()); }

  /// A listing gives milliseconds and a look at one object only seconds, and the two must agree.
  static StoredFile stored(const arrow::fs::FileInfo& entry) {
    using namespace std::chrono;
    return {std::string(scheme) + entry.path(), static_cast<std::uint64_t>(entry.size()),
            microseconds(floor<seconds>(entry.mtime().time_since_epoch())).count()};
  }

  static Status outcome(const arrow::Status& status, const std::string& action, const std::string& path) {
    if (status.ok()) return {};
    Error error = input_error(errors::io_error, "Cannot " + action + ": " + printable(status.message()),
                              "Check the path and the s3 options", path);
    // Arrow tells the kind of a failure only in its message.
    for (const char* kind :
         {"NETWORK_CONNECTION", "SERVICE_UNAVAILABLE", "INTERNAL_FAILURE", "SLOW_DOWN", "THROTTLING", "REQUEST_TIMEOUT",
          "UNKNOWN (HTTP status 5", "UNKNOWN (HTTP status 429", "UNKNOWN (HTTP status 408"})
      error.may_pass = error.may_pass || status.message().find(std::string("AWS Error ") + kind) != std::string::npos;
    return error;
  }

  std::shared_ptr<arrow::fs::S3FileSystem> s3_;
};

}}}  // namespace widen
