// A first look at typed rows: the nulls, the range, the mean and the commonest values of each column.
#pragma once

#include <cstddef>
#include <memory>

#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Gathers what `widen describe` shows, in one pass and in memory that does not grow with the rows.
class Statistics {
 public:
  WIDEN_API explicit Statistics(const Schema& schema);
  WIDEN_API Statistics(Statistics&& other) noexcept;
  WIDEN_API Statistics& operator=(Statistics&& other) noexcept;
  WIDEN_API ~Statistics();

  /// Takes a batch that has the columns of the schema.
  WIDEN_API Status add(const RecordBatch& batch);

  /// Takes one column of such a batch. Threads may do that at once for different columns.
  WIDEN_API Status add(const RecordBatch& batch, std::size_t column);

  /// Takes over what was gathered of other rows with the same schema.
  WIDEN_API Status merge(const Statistics& other);

  /// Gives a row for each column, nested ones too. docs/command.md explains what the row has.
  WIDEN_API RecordBatch describe() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/statistics-inl.hpp"
#endif
