// What the messages of a queue say: S3's events, in its own form or EventBridge's, also inside SNS's
// envelope; and Event Grid's in both its schemas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct StoreEvent {
  enum class Kind : std::uint8_t { new_file, new_folder, other };

  Kind kind = Kind::other;
  std::string account;  ///< Only Azure has one.
  std::string bucket;
  std::string key;
  /// This is set where a message may give the key either as it is or encoded: what it is in the second case, if that
  /// differs.
  std::string key_if_encoded{};

  friend bool operator==(const StoreEvent&, const StoreEvent&) = default;
};

/// In a hierarchical namespace a file also tells of itself when it is made empty, and as its parts are written.
bool closes_azure_file(std::string_view call);

/// Gives none if it is no message of a store. The one by which S3 tries a queue has no events.
std::optional<std::vector<StoreEvent>> events_in(const std::string& message, bool may_be_wrapped = true);

}}}  // namespace widen
