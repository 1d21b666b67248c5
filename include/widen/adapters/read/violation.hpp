// What `check_files` finds.
#pragma once

#include <cstdint>
#include <string>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// One way in which the files break the schema, with its first place.
struct Violation {
  Path path;  ///< Empty for a whole record.
  std::string problem;
  std::string file;
  std::uint64_t line = 0;  ///< 0 if it is not known.

  std::string to_string() const {
    return detail::printable(file + (line == 0 ? "" : ":" + std::to_string(line)) + ": " +
                             (path.empty() ? "" : detail::path_text(path) + ": ") + problem);
  }
};

}}  // namespace widen
