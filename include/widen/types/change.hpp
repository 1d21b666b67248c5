// How one schema differs from another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "widen/types/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class ChangeKind : std::uint8_t { added, removed, widened, replaced };

struct Change {
  ChangeKind kind = ChangeKind::added;
  Path path;
  Type from;  ///< VOID when added.
  Type to;    ///< VOID when removed.
  // The value that caused the change and its place, where data did.
  std::optional<std::string> value{};
  std::string file{};
  std::uint64_t line = 0;

  /// `id: INT -> BIGINT, "2147483648" at 2.csv:2`
  std::string to_string() const;
};

/// What differs in names and types. Names match in any letter case.
WIDEN_API std::vector<Change> diff(const Schema& before, const Schema& after);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/types/change_impl.hpp"
#endif
