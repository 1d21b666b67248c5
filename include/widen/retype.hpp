// Reads the values of rows again under other types, and takes rescued values back. It needs simdjson.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/text_origin.hpp"
#include "widen/options.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Holds what `retype` cannot see in the rows.
struct RetypeContext {
  std::string file{};  ///< The `_file_path` of a row that had no rescued data before.
  /// The format of the input with this `_file_path`. CSV and XML rescue all values as strings, which are read again as
  /// cells; a string of another format stays one unless its column is given a type. Unset, all are CSV.
  std::function<FileFormat(std::string_view)> format_of{};
  /// This is asked before a text goes back to a top-level STRING column.
  std::function<bool(const Field&, std::string_view)> can_store{};
  /// This is asked about such a top-level column. Unset, all are `printed`.
  std::function<TextOrigin(const Field&)> origin_of{};
};

/// Holds what became of the values of a field that was read again. Blank texts do not count.
struct RetypedField {
  static constexpr std::size_t most_samples = 1000;

  std::uint64_t values = 0;
  std::uint64_t rescued = 0;
  std::vector<std::string> samples{};  ///< The first of those that were rescued, as JSON.
};

}  // namespace detail

/// Gives the schema that `retype` leads to. `ddl` is as in schemaHints, and may be empty. Under `rename[old]=new` the
/// field `old` gets the other name or, if that is taken, gives way to that field.
WIDEN_API Result<Schema> retyped_schema(const Schema& schema, std::string_view ddl,
                                        const Options& options = Options::automatic());

/// Holds the rows that `retype` has made, and its counts.
struct Retyped {
  /// Counts what `retype` has done with the values.
  struct Counts {
    std::uint64_t taken_back = 0;    ///< These were rescued, and have gone to their columns.
    std::uint64_t rescued = 0;       ///< These had to leave their columns.
    std::uint64_t left = 0;          ///< These were rescued, and still fit no column.
    std::uint64_t null_markers = 0;  ///< These were texts such as `NA`, and have become null.
    std::map<Path, detail::RetypedField> fields{};
    /// These columns have taken back a text of the input that looks like one which widen has printed there.
    std::set<std::string> of_mixed_origin{};

    void merge(const Counts& more) {
      taken_back += more.taken_back;
      rescued += more.rescued;
      left += more.left;
      null_markers += more.null_markers;
      of_mixed_origin.insert(more.of_mixed_origin.begin(), more.of_mixed_origin.end());
      for (const auto& [path, field] : more.fields) {
        detail::RetypedField& sum = fields[path];
        sum.values += field.values;
        sum.rescued += field.rescued;
        if (sum.samples.size() < detail::RetypedField::most_samples)
          sum.samples.insert(sum.samples.end(), field.samples.begin(), field.samples.end());
      }
    }
  };

  RecordBatch rows;
  Counts counts;
};

/// Reads the values of some rows again under a schema from `retyped_schema` and the same options. What does not fit is
/// rescued, and no number is rounded. A rescued value that now fits goes back, if its column is null in that row. The
/// rows get a rescue column if they lack one.
WIDEN_API Result<Retyped> retype(RecordBatch rows, const Schema& schema, const Options& options = Options::automatic(),
                                 const detail::RetypeContext& context = {});

namespace detail {

/// Tells for each column of `before` whether its values can be other ones in `after`, apart from those that come back.
WIDEN_API std::vector<bool> read_again(const Schema& before, const Schema& after, const Options& options);

using RetypeCounts = Retyped::Counts;

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/retype-inl.hpp"
#endif
