// How each column of a Parquet file is encoded, judged by its first rows.
#pragma once

#include <parquet/properties.h>

#include <cstddef>
#include <memory>

#include "io/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t most_row_group_bytes = std::size_t{48} << 20U;
inline constexpr std::size_t most_row_group_rows = std::size_t{1} << 20U;

/// In Parquet a null takes a bit at most. Counted as a value, it would cut sparse rows into hundreds of row groups,
/// each with an entry for each column in the footer.
std::size_t bytes_without_nulls(const Array& column);

/// Parquet keeps a decimal of up to 18 digits as an integer. Arrow takes far longer to narrow one than this loop.
template <class Narrow>
void narrow_decimals(Array& column) {
  for (std::size_t row = 0; row < column.size(); ++row)
    store(column.values.data() + row * sizeof(Narrow), static_cast<Narrow>(column.at<Int128>(row)));
}

std::shared_ptr<parquet::WriterProperties> parquet_settings(const Schema& schema, const Array& first_rows,
                                                            SlowBounds bounds);

}}}  // namespace widen
