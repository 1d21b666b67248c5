// Rows that are in memory, as a source of batches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads no batch beyond the one that has the last of them.
inline Rows first_rows(Rows rows, std::uint64_t count) {
  rows.next = [next = std::move(rows.next), left = std::make_shared<std::uint64_t>(count)] {
    Result<std::optional<RecordBatch>> batch = *left == 0 ? std::optional<RecordBatch>() : next();
    if (!batch || !*batch) return batch;
    if ((*batch)->rows() > *left) (*batch)->arrays.truncate(*left);
    *left -= (*batch)->rows();
    return batch;
  };
  return rows;
}

/// Leaves out the rows whose positions are marked. Those behind the last mark all stay.
inline BatchSource without_rows(BatchSource next, std::vector<bool> is_left_out) {
  return [next = std::move(next), marks = std::move(is_left_out), first = std::size_t{0}]() mutable {
    Result<std::optional<RecordBatch>> batch = next();
    if (!batch || !*batch || first >= marks.size()) return batch;
    const Array all = std::exchange((*batch)->arrays, (*batch)->arrays.without_rows());
    for (std::size_t begin = 0, end = 0; begin < all.size(); begin = ++end) {
      while (end < all.size() && (first + end >= marks.size() || !marks[first + end])) ++end;
      (*batch)->arrays.append_rows(all, begin, end - begin);
    }
    first += all.size();
    return batch;
  };
}

/// Takes all the batches now. Each call of the result gives copies of them, without their lists of rescued values.
inline Result<std::function<BatchSource()>> keep_in_memory(const BatchSource& next) {
  const auto kept = std::make_shared<std::vector<RecordBatch>>();
  WIDEN_TRY(for_each_batch(next, [&](RecordBatch& batch) {
    kept->push_back(std::move(batch));
    return Status();
  }));
  return std::function<BatchSource()>([kept] {
    return [kept, at = std::make_shared<std::size_t>(0)]() -> Result<std::optional<RecordBatch>> {
      if (*at == kept->size()) return std::optional<RecordBatch>();
      const RecordBatch& batch = (*kept)[(*at)++];
      return std::optional(RecordBatch{batch.schema, batch.summary, {}, batch.arrays.slice(0, batch.rows())});
    };
  });
}

inline Status drain(const BatchSource& next) {
  return for_each_batch(next, [](const RecordBatch&) { return Status(); });
}

inline BatchSource source_of(std::vector<RecordBatch> batches) {
  return [left = std::make_shared<std::vector<RecordBatch>>(std::move(batches)),
          at = std::make_shared<std::size_t>(0)]() -> Result<std::optional<RecordBatch>> {
    return *at == left->size() ? std::nullopt : std::optional(std::move((*left)[(*at)++]));
  };
}

/// Rows that are all in memory.
inline Rows rows_of(Schema schema, Array columns) {
  return widen::rows_of({std::make_shared<const Schema>(std::move(schema)), {}, {}, std::move(columns)});
}

}}}  // namespace widen
