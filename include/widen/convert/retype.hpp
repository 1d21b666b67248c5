// The way back: rows that were converted earlier get other types, and their rescued values another try.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/columns/record_batch.hpp"
#include "widen/convert/retype_context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// The schema that `retype` leads to. `ddl` is as in schemaHints, and may be empty. Under `rename[old]=new` the field
/// `old` gets the other name or, if that is taken, gives way to that field.
WIDEN_API Result<Schema> retyped_schema(const Schema& schema, std::string_view ddl,
                                        const Options& options = Options::automatic());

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

/// For each column of `before`, whether its values can be other ones in `after`, apart from those that are taken back.
WIDEN_API std::vector<bool> read_again(const Schema& before, const Schema& after, const Options& options);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/convert/retype_impl.hpp"
#endif
