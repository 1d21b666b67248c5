#include "read/kept_rows.hpp"

#include <utility>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status KeptRows::add(Array rows) {
  constexpr std::size_t most_in_memory = std::size_t{32} << 20U;
  bytes_ += rows.bytes();
  if (bytes_ <= most_in_memory) {
    parts_.push_back({std::move(rows), std::nullopt});
    return {};
  }
  WIDEN_ASSIGN(const std::uint64_t offset, file_.write(rows));
  parts_.push_back({rows.without_rows(), offset});
  return {};
}

Rows KeptRows::read() const {
  return {*schema_, [this, next = std::size_t{0}]() mutable -> Result<std::optional<RecordBatch>> {
            if (next == parts_.size()) return std::optional<RecordBatch>();
            const Part& part = parts_[next++];
            RecordBatch batch{schema_, {}, {}, part.rows.copy()};
            if (part.offset) WIDEN_TRY(file_.read(*part.offset, batch.arrays));
            return std::optional(std::move(batch));
          }};
}

}}}  // namespace widen
