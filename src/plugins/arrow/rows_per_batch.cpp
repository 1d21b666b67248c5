#include "plugins/arrow/rows_per_batch.hpp"

#include <algorithm>
#include <memory>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr double worst_batch_bytes = 64 << 20;

bool is_of_dictionary(parquet::Encoding::type encoding) {
  return encoding == parquet::Encoding::RLE_DICTIONARY || encoding == parquet::Encoding::PLAIN_DICTIONARY;
}

/// Gives 0 if the column has no dictionary.
std::uint32_t longest_in_dictionary(parquet::RowGroupReader& group, int column) {
  const std::unique_ptr<parquet::PageReader> pages = group.GetColumnPageReader(column);
  const std::shared_ptr<parquet::Page> page = pages->NextPage();
  if (!page || page->type() != parquet::PageType::DICTIONARY_PAGE) return 0;
  std::uint32_t longest = 0;
  // Each entry is its length in four bytes, and then its text.
  for (std::int64_t at = 0; at + 4 <= page->size();) {
    const auto length = load<std::uint32_t>(page->data() + at);
    longest = std::max(longest, length);
    at += 4 + std::int64_t{length};
  }
  return longest;
}

}  // namespace

std::int64_t batch_rows(RowWeight row, std::size_t leaves) {
  // Wide rows get more room, since each batch costs some work for each column.
  const auto room = static_cast<double>(std::clamp<std::size_t>(leaves << 14U, 4U << 20U, 32U << 20U));
  return static_cast<std::int64_t>(
      std::clamp(std::min(room / (row.usual + 1), worst_batch_bytes / (row.worst + 1)), 1.0, 16'384.0));
}

RowWeight parquet_row_weight(parquet::ParquetFileReader& file, const std::vector<int>& columns) {
  RowWeight heaviest;
  for (int number = 0; number < file.metadata()->num_row_groups(); ++number) {
    const std::shared_ptr<parquet::RowGroupReader> group = file.RowGroup(number);
    RowWeight all;
    for (const int column : columns) {
      const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group->metadata()->ColumnChunk(column);
      const auto values = static_cast<double>(chunk->num_values());
      const auto stored = static_cast<double>(chunk->total_uncompressed_size());
      const parquet::ColumnDescriptor& type = *file.metadata()->schema()->Column(column);
      all.usual += std::max(stored, values * std::max(type.type_length(), type.logical_type()->is_decimal() ? 16 : 8));
      if (chunk->type() != parquet::Type::BYTE_ARRAY) continue;
      if (const std::shared_ptr<parquet::SizeStatistics> sizes = chunk->size_statistics())
        all.usual += std::max(0.0, static_cast<double>(sizes->unencoded_byte_array_data_bytes.value_or(0)) - stored);
      if (std::none_of(chunk->encodings().begin(), chunk->encodings().end(), is_of_dictionary)) continue;
      // No text is longer than its chunk, so the dictionary of a small one need not be read.
      const bool is_small = values * stored * static_cast<double>(columns.size()) < worst_batch_bytes;
      all.worst += values * (is_small ? stored : longest_in_dictionary(*group, column));
    }
    const auto rows = static_cast<double>(std::max<std::int64_t>(group->metadata()->num_rows(), 1));
    heaviest = {std::max(heaviest.usual, all.usual / rows), std::max(heaviest.worst, all.worst / rows)};
  }
  return heaviest;
}

}}}  // namespace widen
