// How many rows of a Parquet or ORC file go into one batch. A file's size says little about that: nulls take almost no
// room in it, and a dictionary holds a long text once, however many rows have it.
#pragma once

#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/size_statistics.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The bytes that one row takes in memory.
struct RowWeight {
  double usual = 0;
  double worst = 0;  ///< If each text in it is the longest of its dictionary.
};

std::int64_t batch_rows(RowWeight row, std::size_t leaves);

/// Gives the weight of a row in the heaviest row group.
RowWeight parquet_row_weight(parquet::ParquetFileReader& file, const std::vector<int>& columns);

}}}  // namespace widen
