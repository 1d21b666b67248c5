// How each column of a Parquet file is encoded, judged by its first rows.
#pragma once

#include <arrow/memory_pool.h>
#include <parquet/properties.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

#include "widen/adapters/io/libraries.hpp"
#include "widen/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Arrow would hash every value of every column until a dictionary is full, and that is most of its time.
/// `if_few` is the answer where too few values were seen to tell.
inline bool repeats_values(const Array& column, bool if_few) {
  constexpr std::size_t sample = 4096;
  std::unordered_set<std::string_view> distinct;

  std::size_t seen = 0;
  for (std::size_t row = 0; row < column.size() && seen < sample; ++row) {
    if (!column.validity[row]) continue;
    distinct.insert(column.bytes_at(row));
    ++seen;
  }
  return seen < 64 ? if_few : 4 * distinct.size() < 3 * seen;
}

inline void choose_encodings(const Type& type, const Array& column, const std::string& path, bool is_wide,
                             TextBounds bounds, parquet::WriterProperties::Builder& settings) {
  const char* const between = type.id() == TypeId::array ? ".list." : type.id() == TypeId::map ? ".key_value." : ".";
  for (std::size_t i = 0; i < type.fields.size(); ++i)
    choose_encodings(type.fields[i].type, column.children[i], path + between + type.fields[i].name, is_wide, bounds,
                     settings);
  // Parquet's bounds leave NaN out, and readers that skip by them then miss it. A table's own bounds are not affected.
  if (is_floating(type.scalar) || (bounds == TextBounds::elsewhere && (type == string || type == binary)))
    settings.disable_statistics(path)->disable_write_page_index(path);
  // Even an empty dictionary takes tens of kilobytes, which adds up over thousands of sparse columns.
  if (type.is_nested() || type == boolean || type == void_type || repeats_values(column, !is_wide)) return;
  settings.disable_dictionary(path);
}

/// Parquet keeps a decimal of up to 18 digits as an integer. Arrow takes far longer to narrow one than this loop.
template <class Narrow>
void narrow_decimals(Array& column) {
  for (std::size_t row = 0; row < column.size(); ++row)
    store(column.values.data() + row * sizeof(Narrow), static_cast<Narrow>(column.at<Int128>(row)));
}

/// In Parquet a null takes a bit at most. Counted as a value, it would cut sparse rows into hundreds of row groups,
/// each with an entry for each column in the footer.
inline std::size_t bytes_without_nulls(const Array& column) {
  const std::size_t values = column.size() - column.validity.count_zeros();
  std::size_t bytes = column.size() / 8 + (has_offsets(column.id) ? column.values.size() + values * sizeof(std::int32_t)
                                                                  : values * value_width(column.id));
  for (const Array& child : column.children) bytes += bytes_without_nulls(child);
  return bytes;
}

inline std::shared_ptr<parquet::WriterProperties> parquet_settings(const Schema& schema, const Array& first_rows,
                                                                   TextBounds bounds) {
  parquet::WriterProperties::Builder settings;
  settings.memory_pool(arrow::system_memory_pool())
      ->compression(arrow::Compression::SNAPPY)
      ->enable_store_decimal_as_integer();
  // A page this small is still in the cache when it is compressed.
  settings.data_pagesize(256 << 10)->write_batch_size(4096);
  // Until a page is full, each of its rows takes some bytes in each column, null or not.
  const auto fields = static_cast<std::int64_t>(count_fields(schema.fields));
  settings.max_rows_per_page(std::clamp<std::int64_t>((16 << 20) / (fields + 1), 256, parquet::kDefaultMaxRowsPerPage));
  for (std::size_t i = 0; i < schema.fields.size(); ++i)
    choose_encodings(schema.fields[i].type, first_rows.children[i], schema.fields[i].name, fields > 1000, bounds,
                     settings);
  return settings.build();
}

}}}  // namespace widen
