// The way back: rows that were converted earlier get other types, and their rescued values another try.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "widen/base/options.hpp"
#include "widen/columns/record_batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// The schema that `retype` leads to. `ddl` is as in schemaHints, and may be empty. Under `rename[old]=new` the field
/// `old` gets the other name or, if that is taken, gives way to that field.
WIDEN_API Result<Schema> retyped_schema(const Schema& schema, std::string_view ddl,
                                        const Options& options = Options::automatic());

/// What `retype` cannot see in the rows.
struct RetypeContext {
  std::string file{};  ///< The `_file_path` of a row that had no rescued data before.
  /// The format of the input with this `_file_path`. CSV and XML rescue all values as strings, which are read again as
  /// cells; a string of another format stays one unless its column is given a type. Unset, all are CSV.
  std::function<FileFormat(std::string_view)> format_of{};
  /// Is asked before a text goes back to a top-level STRING column.
  std::function<bool(const Field&, std::string_view)> can_store{};
};

struct RetypeCounts {
  std::uint64_t taken_back = 0;    ///< Rescued values that went to their columns.
  std::uint64_t rescued = 0;       ///< Values that had to leave theirs.
  std::uint64_t left = 0;          ///< Rescued values that still fit no column.
  std::uint64_t null_markers = 0;  ///< Texts such as `NA` that became null.

  void merge(const RetypeCounts& more) {
    taken_back += more.taken_back;
    rescued += more.rescued;
    left += more.left;
    null_markers += more.null_markers;
  }
};

struct Retyped {
  RecordBatch rows;
  RetypeCounts counts;
};

/// Reads the values of some rows again under a schema from `retyped_schema` and the same options. What does not fit is
/// rescued, and no number is rounded. A rescued value that now fits goes back, if its column is null in that row. The
/// rows get a rescue column if they lack one.
WIDEN_API Result<Retyped> retype(RecordBatch rows, const Schema& schema, const Options& options = Options::automatic(),
                                 const RetypeContext& context = {});

namespace detail {

/// Whether the values of a column of `before` can be other ones in `after`, apart from those that are taken back.
WIDEN_API bool is_read_again(const Field& column, const Schema& after, const Options& options);

/// The rescue column of rows that are retyped, which always have one.
inline std::string retype_rescue_column(const Options& options) {
  return options.rescued_data_column.value_or(default_rescue_column);
}

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/convert/retype_impl.hpp"
#endif
