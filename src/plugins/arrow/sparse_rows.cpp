#include "plugins/arrow/sparse_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool SparseRows::suit(const Array& rows) {
  constexpr std::size_t least_columns = 512;
  constexpr std::size_t cells_for_each_value = 16;
  if (rows.children.size() < least_columns || rows.size() == 0) return false;
  std::size_t values = 0;
  for (const Array& column : rows.children) values += column.size() - column.validity.count_zeros();
  return values * cells_for_each_value < rows.size() * rows.children.size();
}

void SparseRows::add(const Array& rows) {
  for (std::size_t i = 0; i < rows.children.size(); ++i) {
    const Array& column = rows.children[i];
    if (i == columns_.size()) columns_.push_back({column.without_rows()});
    if (column.validity.count_zeros() == column.size()) continue;
    Column& kept = columns_[i];
    bytes_ -= kept.bytes();
    for (std::size_t row = 0; row < column.size(); ++row) {
      if (!column.validity[row]) continue;
      kept.values.append_rows(column, row, 1);
      kept.rows.push_back(narrow(size_ + row));
    }
    bytes_ += kept.bytes();
  }
  size_ += rows.size();
}

Array SparseRows::column(std::size_t position) const {
  const Column& kept = columns_[position];
  Array all = kept.values.without_rows();
  for (std::size_t i = 0; i < kept.rows.size(); ++i) {
    all.append_nulls(kept.rows[i] - all.size());
    all.append_rows(kept.values, i, 1);
  }
  all.append_nulls(size_ - all.size());
  return all;
}

}}}  // namespace widen
