// The requests to an object store, and the kinds of their failures.
#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/locations.hpp"
#include "widen/adapters/file_source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells what the failure of a request means. Each client asks its own library.
enum class StoreFault : std::uint8_t {
  other,
  passing,  ///< An outage, a broken connection, or a request to slow down.
  no_object,
  no_bucket,
  past_the_end,     ///< The object is empty, or ends where the range begins.
  condition_unmet,  ///< The object is there although it must not be, or is another version.
  not_implemented,
};

arrow::Status store_failure(StoreFault fault, std::string message);

bool is_fault(const arrow::Status& status, StoreFault fault);

/// Tells what an HTTP status means in each of the clouds, where the library tells nothing more exact.
StoreFault fault_of_http(int code);

/// A body that ends early must not pass for the end of the object.
arrow::Result<std::int64_t> whole_body(std::int64_t got, std::int64_t announced);

/// Azure's library throws, and Arrow catches only some of that.
template <class Call>
auto without_exceptions(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const std::exception& failure) {
    return arrow::Status::IOError(failure.what());
  }
}

/// Holds what the errors of a store or a queue may say.
struct StoreWording {
  std::string group;  ///< This is what the names of its options begin with.
  std::vector<std::string> secrets{};

  Status outcome(const arrow::Status& status, const std::string& action, const std::string& path) const;
};

/// A listing may give milliseconds and a bare ETag, where a look at one object gives seconds and quotes. The two must
/// agree, so every client describes its objects through this.
StoredFile stored_object(const StoreUrl& bucket, std::string_view key, std::int64_t size,
                         std::chrono::system_clock::time_point time, std::string tag);

/// Gives the tag as an HTTP condition spells it.
std::string quoted_tag(const StoredFile& object);

class StoreClient {
 public:
  virtual ~StoreClient() = default;

  StoreWording wording;
  /// This tells whether `put` leaves it to the store to refuse a second file, or else the user vouches for a single
  /// writer.
  enum class Creates : std::uint8_t { by_condition, by_looking_first, not_at_all };
  Creates creates = Creates::by_condition;

  /// The objects at any depth, without those that stand for folders.
  virtual arrow::Result<std::vector<StoredFile>> list(const StoreUrl& folder) = 0;

  virtual arrow::Result<StoredFile> describe(const StoreUrl& object) = 0;

  /// Gives fewer bytes than there is space for only at the end of the object. With `is_gzip_encoded` they are the
  /// packed ones, which the store would otherwise unpack.
  virtual arrow::Result<std::int64_t> read(const StoredFile& object, std::int64_t offset, std::span<char> space) = 0;

  /// Stores a local file, whole or not at all.
  virtual arrow::Status put(const StoreUrl& object, const std::string& local_path, bool must_be_absent) = 0;

  // If the object has a tag, these two act only on that version.
  virtual arrow::Status copy(const StoredFile& object, const StoreUrl& to) = 0;
  virtual arrow::Status erase(const StoredFile& object) = 0;

  /// A client for the bucket's own region, if this one is for another; else null.
  virtual std::shared_ptr<StoreClient> for_region_of(const std::string& /*bucket*/) { return nullptr; }
};

}}}  // namespace widen
