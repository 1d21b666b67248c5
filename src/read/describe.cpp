// The statistics of a stream of rows, on threads.
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>

#include "io/out_of_memory.hpp"
#include "read/request.hpp"
#include "read/work_ahead.hpp"
#include "widen/adapters/reader.hpp"
#include "widen/statistics.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

Result<RecordBatch> describe(const Rows& rows, unsigned threads) {
  const std::size_t columns = rows.schema.fields.size();
  threads = static_cast<unsigned>(std::clamp<std::size_t>(columns, 1, threads == 0 ? detail::usable_cores() : threads));
  Statistics statistics(rows.schema);
  const RecordBatch* current = nullptr;
  std::atomic<std::size_t> next_column = 0;
  const auto take_columns = [&]() -> Status {
    for (std::size_t column = next_column++; column < columns; column = next_column++)
      WIDEN_TRY(statistics.add(*current, column));
    return {};
  };
  detail::WorkAhead<Status> work(threads, [&](Status& status) { status = detail::unless_out_of_memory(take_columns); });
  WIDEN_TRY(for_each_batch(rows.next, [&](const RecordBatch& batch) -> Status {
    if (threads == 1) return statistics.add(batch);
    current = &batch;
    next_column = 0;
    for (unsigned i = 0; i < threads; ++i) work.add(std::make_unique<Status>());
    Status all;
    while (const std::unique_ptr<Status> done = work.take()) all = all ? *done : all;
    return all;
  }));
  return statistics.describe();
}

}}  // namespace widen
