// The requests to an object store. Arrow's file system makes them, unless a cloud's own library is needed.
#pragma once

#include <arrow/filesystem/filesystem.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/io/locations.hpp"
#include "widen/adapters/io/store_options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Arrow tells the kind of a failure only in its message.
inline bool mentions(const arrow::Status& status, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return status.message().find(word) != std::string::npos; });
}

/// Whether it is an outage, or a request to slow down, in the words of one of the three clouds.
inline bool may_pass(const arrow::Status& status) {
  return mentions(status, {"Error NETWORK_CONNECTION", "Error SERVICE_UNAVAILABLE", "Error INTERNAL_FAILURE",
                           "Error SLOW_DOWN", "Error THROTTLING", "Error REQUEST_TIMEOUT", "(HTTP status 5",
                           "(HTTP status 429", "(HTTP status 408", "(no reply)"}) ||
         mentions(status, {"] 500 ", "] 502 ", "] 503 ", "] 504 ", "] 429 ", "] 408 ", "Fail to get a new connection",
                           "Error while sending", "Error while reading", "Connection was closed",
                           "Connection closed before", "Timeout waiting"}) ||
         mentions(status, {"(UNAVAILABLE:", "(INTERNAL:", "(DEADLINE_EXCEEDED:", "(RESOURCE_EXHAUSTED:"});
}

/// Azure's library throws, and Arrow catches only some of that.
template <class Call>
auto without_exceptions(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const std::exception& failure) {
    return arrow::Status::IOError(failure.what());
  }
}

/// What the errors of a store or a queue may say.
struct StoreWording {
  std::string group;  ///< What the names of its options begin with.
  std::vector<std::string> secrets{};

  Status outcome(const arrow::Status& status, const std::string& action, const std::string& path) const {
    if (status.ok()) return {};
    std::string problem = without_secrets(status.message(), secrets);
    std::replace_if(
        problem.begin(), problem.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
    Error error = input_error(errors::io_error, "Cannot " + action + ": " + printable(problem),
                              "Check the path and the " + group + " options", path);
    error.may_pass = may_pass(status);
    return error;
  }
};

class StoreClient {
 public:
  virtual ~StoreClient() = default;

  std::shared_ptr<arrow::fs::FileSystem> files;
  StoreWording wording;

  /// Whether `put` leaves it to the store to refuse a second file, or else the user vouches for a single writer.
  enum class Creates : std::uint8_t { by_condition, by_looking_first, not_at_all };
  Creates creates = Creates::by_condition;

  virtual arrow::Result<arrow::fs::FileInfoVector> list(const StoreUrl& folder) {
    arrow::fs::FileSelector selector;
    selector.base_dir = folder.path();
    selector.recursive = selector.allow_not_found = true;
    return files->GetFileInfo(selector);
  }

  /// Gives fewer bytes than there is space for only at the end of the object. Arrow takes a request more than the
  /// clouds' libraries do, to ask for the size.
  virtual arrow::Result<std::int64_t> read(const StoreUrl& object, std::int64_t offset, std::span<char> space) {
    ARROW_ASSIGN_OR_RAISE(const auto file, files->OpenInputFile(object.path()));
    return file->ReadAt(offset, std::ssize(space), space.data());
  }

  /// Stores a local file, whole or not at all. False if it must be absent and is not.
  virtual arrow::Result<bool> put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) = 0;
  /// It is no error if the object is gone already.
  virtual arrow::Status erase(const StoreUrl& object) = 0;

  /// A client for the bucket's own region, if this one is for another; else null.
  virtual std::shared_ptr<StoreClient> for_region_of(const std::string& /*bucket*/) { return nullptr; }
};

}}}  // namespace widen
