// The bitmaps of deletion vectors, through CRoaring. They come with Arrow, since only a table's Parquet files have
// them.
#pragma once

#include <string_view>
#include <vector>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::vector<bool>> read_roaring_bitmap(std::string_view bytes);

}}}  // namespace widen
