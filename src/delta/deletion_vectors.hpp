// Reads which rows of a data file another engine has deleted without writing the file again.
#pragma once

#include <string>
#include <vector>

#include "delta/log.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the file that holds a deletion vector. It is empty for one that stands in the log itself.
Result<std::string> location_of(const DeletionVector& vector, const std::string& root);

/// Tells for each row of the file, up to the last that is deleted, whether it is.
Result<std::vector<bool>> deleted_rows_of(const DeltaLog& log, const DataFile& file);

}}}  // namespace widen
