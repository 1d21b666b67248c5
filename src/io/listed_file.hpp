// Tells whether an open file is still the one that a listing found, so that all passes over it see the same bytes.
#pragma once

#include <sys/stat.h>

#include <string>
#include <utility>

#include "io/descriptor.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class ListedFile {
 public:
  ListedFile(const std::string& path, const struct stat& facts);

  std::pair<dev_t, ino_t> identity() const { return identity_; }

  /// A log may have got more lines: what was listed is whole, and is all that is read.
  Status check(const Descriptor& file) const;

 private:
  /// The last bytes before the listed size. They tell a file that grew from one that was written anew in place.
  std::string ending_of(const Descriptor& file) const;

  std::pair<dev_t, ino_t> identity_;
  off_t size_;
  timespec modified_;
  std::string ending_;
};

}}}  // namespace widen
