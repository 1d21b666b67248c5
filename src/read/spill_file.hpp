// Keeps columns in a temporary file without a name, for an input that would cost more to read again.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "io/descriptor.hpp"
#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Threads may share it.
class SpillFile {
 public:
  /// Writes the values of an array, and gives their place. It fails rather than take over half of the disk's free room.
  Result<std::uint64_t> write(const Array& array);

  /// Fills an array that has the type of the one that was written there, and no rows.
  Status read(std::uint64_t offset, Array& array) const;

 private:
  Status append(const Array& array);
  Status fill(std::uint64_t& offset, Array& array) const;

  std::mutex mutex_;
  std::optional<Descriptor> file_;
  std::uint64_t size_ = 0;
  Status status_;  ///< After a failed write the file's size is not known, so it takes no more.
};

}}}  // namespace widen
