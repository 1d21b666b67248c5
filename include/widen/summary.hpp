// The account of how rows were made: what was rescued, dropped and malformed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/parse/clues.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Holds a value that fits no column. It is listed whether or not there is a rescue column to keep it.
struct RescuedValue {
  /// Tells why a value is in no column.
  enum class Reason : std::uint8_t {
    type_mismatch,
    unknown_column,
    other_case,
    duplicate,      ///< It is the earlier of two keys, or its key=value folder contradicts it.
    surplus_cell,   ///< It stands past the width of a CSV header.
    mixed_content,  ///< It is XML text between elements. The pieces are in their columns too, and this keeps their
                    ///< order.
    not_storable,   ///< It fits its column, but a table cannot store it there, as with the empty text in a partition.
  };

  std::uint64_t row = 0;  ///< This counts within its RecordBatch.
  Path path;              ///< This has the input's own names.
  std::string raw;        ///< This is the text of CSV and XML. Of JSON it is the token, or the whole nested value.
  Reason reason = Reason::type_mismatch;

  friend bool operator==(const RescuedValue&, const RescuedValue&) = default;
};

/// Gives the reason in words, such as `type mismatch`.
constexpr std::string_view to_string(RescuedValue::Reason reason) {
  constexpr std::array<std::string_view, 7> names{"type mismatch",
                                                  "unknown column",
                                                  "other letter case",
                                                  "duplicate",
                                                  "surplus cell",
                                                  "mixed content",
                                                  "not storable in this column of the table"};
  return names[static_cast<std::size_t>(reason)];
}

/// Counts what became of the records and values of some input. Nothing is dropped without a count here.
struct Summary {
  /// Counts the values of one path that were rescued for one reason.
  struct Misfits {
    std::uint64_t count = 0;
    Type holder;  ///< This type would hold them all. It is VOID if no hint can help.
    std::string file;
    std::uint64_t line = 0;  ///< The first of them stands there.

    friend bool operator==(const Misfits&, const Misfits&) = default;
  };

  static constexpr std::size_t most_listed = 1000;

  std::uint64_t rows = 0;
  std::uint64_t rescued = 0;  ///< This counts the entries in the rescue column, where an array is one.
  std::uint64_t dropped = 0;  ///< This counts the values that an option asked to lose.
  std::uint64_t malformed = 0;
  std::map<std::pair<Path, RescuedValue::Reason>, Misfits> misfits;  ///< It has at most `most_listed` entries.
  std::vector<std::string> notices;  ///< These tell what was skipped or guessed, up to `most_listed` of them.

  struct Malformed {
    std::string file;
    std::uint64_t line = 0;
    std::string reason;
  };
  Malformed first_malformed;

  detail::PassedOver passed_over{};  ///< This counts the lines and elements of each kind that are in no row.

  /// Holds the `text` of one of those, with `what` it was, its `file` and its `line`.
  using PassedText = detail::PassedText;
  static constexpr std::size_t most_passed_texts = 10'000;
  std::vector<PassedText>
      passed_texts{};  ///< Rulers, empty rows and repeated headers have no values, and are left out.

  std::uint64_t null_markers = 0;  ///< This counts the texts, such as `NA`, that `nullValue` made null.

  /// Adds the summary of what follows in the input.
  void merge(const Summary& later);
};

namespace detail {

/// The option that would put these values in a column, such as `schemaHints=id BIGINT`. It is empty if there is none.
WIDEN_API std::string remedy_for(const std::pair<const std::pair<Path, RescuedValue::Reason>, Summary::Misfits>& entry);

using Misfits = Summary::Misfits;

using RescueReason = RescuedValue::Reason;

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/summary-inl.hpp"
#endif
