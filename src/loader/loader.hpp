// Where a loader keeps its checkpoint and its schema. loader.cpp also has the Loader itself.
#pragma once

#include <memory>
#include <string>

#include "widen/adapters/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives `checkpointLocation`, or else its place in the table.
Result<std::string> checkpoint_location(const std::string& table, const Options& options);

struct InspectedLoads {
  std::string checkpoint;
  std::shared_ptr<FileState> state;
};

/// Opens what `widen state` looks at: the checkpoint of a table or, as cloud_files_state also takes, the checkpoint
/// itself.
Result<InspectedLoads> inspect_loads(const std::string& place, const ReadRequest& request);

/// Release 0.1.0 kept the schema of a table in a store with its local checkpoint, and there it stays.
bool keeps_schema_in_table(const std::string& table, const Options& options);

}}}  // namespace widen
