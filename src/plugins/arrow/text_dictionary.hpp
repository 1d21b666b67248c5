// Finds the dictionary of a column of few texts, which Arrow then need not do. It takes a finished one only for texts,
// and only while that stays the same through a row group.
#pragma once

#include <arrow/array.h>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TextDictionary {
 public:
  explicit TextDictionary(std::shared_ptr<arrow::DataType> type) : type_(std::move(type)) {}

  /// The dictionary of a row group has the texts of its first rows, and those of the groups before it.
  void start_group() { state_ = State::open; }

  /// Gives the column as indices into the dictionary. It gives null from the first text on that the group's dictionary
  /// lacks, and Arrow then adds to that by itself.
  arrow::Result<std::shared_ptr<arrow::Array>> encode(const Array& column);

 private:
  enum class State : std::uint8_t { open, closed, outgrown };

  struct Slot {
    UInt128 head = 0;
    std::int32_t index = -1;
  };

  static constexpr unsigned slot_bits = 12;

  bool find_indices(const Array& column, Array& indices);

  std::shared_ptr<arrow::DataType> type_;
  State state_ = State::open;
  Array texts_{TypeId::binary, {}};
  std::vector<Slot> slots_;
  std::shared_ptr<arrow::Array> dictionary_;
};

}}}  // namespace widen
