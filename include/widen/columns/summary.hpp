// The account of a conversion: what was rescued, dropped and malformed, and what would prevent it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/parse/clues.hpp"
#include "widen/types/print.hpp"
#include "widen/types/type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class RescueReason : std::uint8_t {
  type_mismatch,
  unknown_column,
  other_case,
  duplicate,      ///< The earlier of two keys, or a value that its key=value folder contradicts.
  surplus_cell,   ///< Past the width of a CSV header.
  mixed_content,  ///< XML text between elements. The pieces are in their columns too; this keeps their order.
  not_storable,   ///< It fits its column, but a table cannot store it there, such as the empty text as a partition.
};

constexpr std::string_view to_string(RescueReason reason) {
  constexpr std::array<std::string_view, 7> names{"type mismatch",
                                                  "unknown column",
                                                  "other letter case",
                                                  "duplicate",
                                                  "surplus cell",
                                                  "mixed content",
                                                  "not storable in this column of the table"};
  return names[static_cast<std::size_t>(reason)];
}

/// A value that fits no column. It is listed whether or not there is a rescue column to keep it.
struct RescuedValue {
  std::uint64_t row = 0;  ///< In its RecordBatch.
  Path path;              ///< In the input's own names.
  std::string raw;        ///< CSV and XML text, or JSON: the token, or a nested value.
  RescueReason reason = RescueReason::type_mismatch;

  friend bool operator==(const RescuedValue&, const RescuedValue&) = default;
};

/// The misfits of one path for one reason.
struct Misfits {
  std::uint64_t count = 0;
  Type holder;  ///< A type that would hold them all; VOID if no hint can help.
  std::string file;
  std::uint64_t line = 0;  ///< Of the first.

  friend bool operator==(const Misfits&, const Misfits&) = default;
};

namespace detail {

/// A type for the values of both, with STRING at the top.
inline Type holder_of_both(const Type& a, const Type& b) {
  if (a == void_type || b == void_type || a == b) return a == void_type ? b : a;
  return a.is_nested() || b.is_nested() ? string : join(a.scalar, b.scalar).value_or(string);
}

inline std::string notice_about(const std::string& file, const std::string& notice) {
  return (file.empty() ? "the input" : printable(file)) + ": " + notice;
}

}  // namespace detail

struct Summary {
  static constexpr std::size_t most_listed = 1000;

  std::uint64_t rows = 0;
  std::uint64_t rescued = 0;  ///< Entries in the rescue column; an array is one.
  std::uint64_t dropped = 0;  ///< Values that an option asked to lose.
  std::uint64_t malformed = 0;
  std::map<std::pair<Path, RescueReason>, Misfits> misfits;  ///< At most `most_listed`.
  std::vector<std::string> notices;                          ///< What was skipped or guessed; at most `most_listed`.

  struct Malformed {
    std::string file;
    std::uint64_t line = 0;
    std::string reason;
  };
  Malformed first_malformed;

  PassedOver passed_over{};
  std::uint64_t null_markers = 0;  ///< Texts such as `NA` that `nullValue` made null.

  /// `later` follows this in the input.
  void merge(const Summary& later);
};

/// The option that would put these values in a column, such as `schemaHints=id BIGINT`; empty if there is none.
WIDEN_API std::string remedy_for(const std::pair<const std::pair<Path, RescueReason>, Misfits>& entry);

#ifdef WIDEN_HAS_DEFINITIONS

WIDEN_API void Summary::merge(const Summary& later) {
  if (malformed == 0) first_malformed = later.first_malformed;
  rows += later.rows;
  rescued += later.rescued;
  dropped += later.dropped;
  malformed += later.malformed;
  null_markers += later.null_markers;
  for (const auto& [what, count] : later.passed_over) detail::add_passed_over(passed_over, what, count);
  for (const auto& [key, more] : later.misfits) {
    if (const auto known = misfits.find(key); known != misfits.end()) {
      known->second.count += more.count;
      known->second.holder = detail::holder_of_both(known->second.holder, more.holder);
    } else if (misfits.size() < most_listed) {
      misfits.emplace(key, more);
    }
  }
  for (const std::string& notice : later.notices) {
    if (notices.size() < most_listed) notices.push_back(notice);
  }
}

WIDEN_API std::string remedy_for(const std::pair<const std::pair<Path, RescueReason>, Misfits>& entry) {
  if (entry.first.second == RescueReason::other_case) return "readerCaseSensitive=false";
  if (entry.second.holder == void_type) return {};
  return "schemaHints=" + path_text(entry.first.first) + " " + to_ddl(entry.second.holder);
}

#endif

}}  // namespace widen
