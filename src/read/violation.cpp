// What `check_files` finds.

#include <string>

#include "widen/adapters/check.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

std::string CheckOutcome::Violation::to_string() const {
  return detail::printable(file + (line == 0 ? "" : ":" + std::to_string(line)) + ": " +
                           (path.empty() ? "" : detail::path_text(path) + ": ") + problem);
}

}}  // namespace widen
