// Holds files against a schema, as a contract. Link widen::files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Holds what `check_files` has found. The files meet the schema if it has no violation.
struct CheckOutcome {
  /// Describes one way in which the files break the schema, with its first place.
  struct Violation {
    Path path;  ///< It is empty for a whole record.
    std::string problem;
    std::string file;
    std::uint64_t line = 0;  ///< It is 0 if it is not known.

    std::string to_string() const;
  };

  std::uint64_t files = 0;
  Summary summary{};
  std::vector<Violation> violations{};
};

/// Holds files against the request's schema, as `widen check` does. A CSV file has a header unless the options say
/// otherwise. With `allows_new_columns`, a column that the schema lacks is no violation.
Result<CheckOutcome> check_files(ReadRequest request, bool allows_new_columns = false);

namespace detail {

using Violation = CheckOutcome::Violation;

}  // namespace detail

}}  // namespace widen
