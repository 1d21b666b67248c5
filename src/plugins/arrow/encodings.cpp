#include "plugins/arrow/encodings.hpp"

#include <arrow/memory_pool.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Chooses for each column. Arrow would hash every value until a dictionary is full, and compress every page, and that
/// is most of its time.
class EncodingChooser {
 public:
  EncodingChooser(std::int64_t fields, const Array& first_rows, SlowBounds bounds,
                  parquet::WriterProperties::Builder& settings)
      : settings_(settings),
        bounds_(bounds),
        is_wide_(fields > 1000),
        batches_per_group_(most_row_group_bytes / (bytes_without_nulls(first_rows) + 1)) {}

  void choose(const Type& type, const Array& column, const std::string& path) {
    const char* const between = type.id() == TypeId::array ? ".list." : type.id() == TypeId::map ? ".key_value." : ".";
    for (std::size_t i = 0; i < type.fields.size(); ++i)
      choose(type.fields[i].type, column.children[i], path + between + type.fields[i].name);
    // Parquet's bounds leave NaN out, and readers that skip by them then miss it. A table's own bounds are not
    // affected.
    if (is_floating(type.scalar) || (bounds_ == SlowBounds::elsewhere && is_compared_by_bytes(type.scalar)))
      settings_.disable_statistics(path)->disable_write_page_index(path);
    if (type.is_nested() || type == boolean || type == void_type || wants_dictionary(column)) return;
    settings_.disable_dictionary(path);
    if (type.id() != TypeId::decimal && hardly_compresses(column))
      settings_.compression(path, arrow::Compression::UNCOMPRESSED);
  }

 private:
  static constexpr std::size_t sample = 4096;

  static bool is_compared_by_bytes(Scalar type) {
    return type == string || type == binary || (type.id == TypeId::decimal && type.precision > 18);
  }

  bool wants_dictionary(const Array& column) const {
    // Values are counted by their hashes, in a table with twice as many slots.
    std::vector<std::pair<std::size_t, std::size_t>> counts(2 * std::bit_ceil(std::min(column.size(), sample)));
    std::size_t seen = 0;
    for (std::size_t row = 0; row < column.size() && seen < sample; ++row) {
      if (!column.validity[row]) continue;
      const std::size_t hash = std::hash<std::string_view>{}(column.bytes_at(row));
      std::size_t at = hash & (counts.size() - 1);
      while (counts[at].second != 0 && counts[at].first != hash) at = (at + 1) & (counts.size() - 1);
      counts[at] = {hash, counts[at].second + 1};
      ++seen;
    }
    // Even an empty dictionary takes tens of kilobytes, which adds up over thousands of sparse columns.
    if (seen < 64) return !is_wide_;
    // Long texts fill a dictionary so soon that trying one costs little, and the first rows are too few to tell.
    if (column.values.size() > 100 * seen && seen < sample) return true;
    // Chao's estimate of all distinct values, from those seen once and twice. One frequent value does not mislead it.
    const auto seen_times = [&](std::size_t times) {
      return static_cast<std::size_t>(
          std::count_if(counts.begin(), counts.end(), [times](const auto& entry) { return entry.second == times; }));
    };
    const std::size_t seen_once = seen_times(1);
    const std::size_t distinct = counts.size() - seen_times(0) + seen_once * seen_once / (2 * seen_times(2) + 1);
    // A dictionary pays if a row group has many times as many values, and is quick while it stays in the cache.
    return distinct < 40'000 && 6 * distinct < std::max<std::size_t>(batches_per_group_, 1) * column.size();
  }

  /// Snappy is slowest where it finds little, as in the times of a year in no order.
  static bool hardly_compresses(const Array& column) {
    constexpr std::size_t least = 16 << 10;
    if (column.values.size() < least) return false;
    const auto size = static_cast<std::int64_t>(std::min(column.values.size(), 4 * least));
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(column.values.data());
    const arrow::Result<std::unique_ptr<arrow::util::Codec>> snappy =
        arrow::util::Codec::Create(arrow::Compression::SNAPPY);
    // After a failure the column keeps snappy, and the writer reports it.
    if (!snappy.ok()) return false;
    std::vector<std::uint8_t> packed(static_cast<std::size_t>((*snappy)->MaxCompressedLen(size, bytes)));
    return 10 * (*snappy)->Compress(size, bytes, std::ssize(packed), packed.data()).ValueOr(0) > 9 * size;
  }

  parquet::WriterProperties::Builder& settings_;
  SlowBounds bounds_;
  bool is_wide_;
  std::size_t batches_per_group_;
};

}  // namespace

std::size_t bytes_without_nulls(const Array& column) {
  const std::size_t values = column.size() - column.validity.count_zeros();
  std::size_t bytes = column.size() / 8 + (has_offsets(column.id) ? column.values.size() + values * sizeof(std::int32_t)
                                                                  : values * value_width(column.id));
  for (const Array& child : column.children) bytes += bytes_without_nulls(child);
  return bytes;
}

std::shared_ptr<parquet::WriterProperties> parquet_settings(const Schema& schema, const Array& first_rows,
                                                            SlowBounds bounds) {
  parquet::WriterProperties::Builder settings;
  settings.memory_pool(arrow::system_memory_pool())
      ->compression(arrow::Compression::SNAPPY)
      ->enable_store_decimal_as_integer();
  // A page this small is still in the cache when it is compressed.
  settings.data_pagesize(256 << 10)->write_batch_size(4096);
  // The writer ends the groups itself, since it must know where a dictionary begins.
  settings.max_row_group_length(INT64_MAX);
  // Until a page is full, each of its rows takes some bytes in each column, null or not.
  const auto fields = static_cast<std::int64_t>(count_fields(schema.fields));
  settings.max_rows_per_page(std::clamp<std::int64_t>((16 << 20) / (fields + 1), 256, parquet::kDefaultMaxRowsPerPage));
  EncodingChooser chooser(fields, first_rows, bounds, settings);
  for (std::size_t i = 0; i < schema.fields.size(); ++i)
    chooser.choose(schema.fields[i].type, first_rows.children[i], schema.fields[i].name);
  return settings.build();
}

}}}  // namespace widen
