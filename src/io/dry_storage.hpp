// A storage that reads from another and writes nothing to it, so that a dry run is the real work.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds what a dry run has written, as temporary files. All its storages share it.
struct DryWrites {
  std::mutex mutex;
  std::map<std::string, LocalFile> files;  ///< They are kept by path. Null stands for a file that was removed.
};

std::shared_ptr<Storage> dry_storage(std::shared_ptr<Storage> real, std::shared_ptr<DryWrites> writes);

}}}  // namespace widen
