// The files in a table's `_delta_log`, by their names, and which of them have expired.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t version_digits = 20;

std::int64_t number_at(std::string_view name, std::size_t at, std::size_t size);

struct LogFiles {
  /// This tells when each version was written, in milliseconds.
  std::map<std::int64_t, std::int64_t> commits;
  std::map<std::int64_t, std::vector<std::string>> checkpoints;  ///< The parts of those that have all their parts.
  std::multimap<std::int64_t, std::string> all;                  ///< Every file of each version.

  static Result<LogFiles> list(Storage& storage, const std::string& folder);

  /// The checkpoint from which every version that was current since that time can still be built; -1 if there is none.
  std::int64_t first_needed(std::int64_t since_millis) const;
};

}}}  // namespace widen
