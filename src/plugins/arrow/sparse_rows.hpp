// Gathers wide rows that are mostly null, so that they can be written one column at a time. Arrow takes some
// microseconds for each column of each batch, and the wider the rows are, the fewer of them fit a batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class SparseRows {
 public:
  /// Tells whether rows like these are worth it.
  static bool suit(const Array& rows);

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return bytes_; }

  void add(const Array& rows);

  /// Gives the column with its nulls.
  Array column(std::size_t position) const;

 private:
  struct Column {
    Array values;
    std::vector<std::uint32_t> rows{};  ///< These are the rows of the values.

    std::size_t bytes() const { return rows.empty() ? 0 : values.bytes() + rows.size() * sizeof(std::uint32_t); }
  };

  std::vector<Column> columns_;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
};

}}}  // namespace widen
