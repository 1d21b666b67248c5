// Compares what a source has with what the state knows, and queues the files that are new.
#pragma once

#include <vector>

#include "io/file_filter.hpp"
#include "loader/moved_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool is_ready(LoadContext& load, const StoredFile& file);

/// Holds what a loader keeps from one look at its source to the next.
struct Discovery {
  FileFilter filter;
  MovedFiles moved{};

  Status take(LoadContext& load, std::vector<StoredFile> listed);
};

}}}  // namespace widen
