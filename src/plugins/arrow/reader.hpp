// Reads Parquet and ORC files.
#pragma once

#include <string>

#include "io/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The filter is for Parquet.
Result<Rows> open_columnar(const std::string& path, FileFormat format, const ColumnFilter& is_wanted);

}}}  // namespace widen
