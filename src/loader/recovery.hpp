// The start of a run: whether the checkpoint and the table belong together, and what became of the last batch.
#pragma once

#include <string>

#include "loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

LoaderPlaces places_of(const std::string& source_root, const std::string& table, const std::string& checkpoint);

/// Settles the batch that an earlier run left open. The sink knows whether it was committed.
Status recover(LoadContext& load);

/// A loader that was paused past its lease finds the batches of its successor in the table, and nothing is wrong then.
/// Its next write to the checkpoint tells which it is.
Status unless_taken_over(LoadContext& load, const Status& status);

}}}  // namespace widen
