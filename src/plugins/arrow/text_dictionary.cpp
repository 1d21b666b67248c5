#include "plugins/arrow/text_dictionary.hpp"

#include <arrow/c/bridge.h>
#include <arrow/type.h>
#include <utility>

#include "widen/detail/columns/text_head.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

arrow::Result<std::shared_ptr<arrow::Array>> as_arrow(Array column, const std::shared_ptr<arrow::DataType>& type) {
  ArrowArray exported;
  export_array(std::move(column), exported);
  return arrow::ImportArray(&exported, type);
}

}  // namespace

arrow::Result<std::shared_ptr<arrow::Array>> TextDictionary::encode(const Array& column) {
  Array indices(int32);
  if (state_ == State::outgrown || column.values.empty() || !find_indices(column, indices)) {
    state_ = State::outgrown;
    return nullptr;
  }
  if (std::exchange(state_, State::closed) == State::open) {
    ARROW_ASSIGN_OR_RAISE(dictionary_, as_arrow(texts_.copy(), type_));
  }
  ARROW_ASSIGN_OR_RAISE(const auto imported, as_arrow(std::move(indices), arrow::int32()));
  return std::make_shared<arrow::DictionaryArray>(arrow::dictionary(arrow::int32(), type_), imported, dictionary_);
}

bool TextDictionary::find_indices(const Array& column, Array& indices) {
  constexpr std::size_t most_bytes = std::size_t{64} << 10U;
  constexpr std::size_t last_slot = (std::size_t{1} << slot_bits) - 1;
  slots_.resize(last_slot + 1);
  indices.validity.append(column.validity, 0, column.size());
  char* const out = indices.values.extend(column.size() * sizeof(std::int32_t));
  for (std::size_t row = 0, rows = column.size(); row < rows; ++row) {
    if (!column.validity[row]) {
      store(out + row * sizeof(std::int32_t), std::int32_t{0});
      continue;
    }
    const std::string_view text = column.text(row);
    const UInt128 head = head_of(text, column);
    const bool is_long = text.size() >= sizeof head;
    const std::uint64_t tail = is_long ? load<std::uint64_t>(&text[text.size() - 8]) : 0;
    const std::uint64_t mixed = static_cast<std::uint64_t>(head >> 64U) + 31 * static_cast<std::uint64_t>(head) + tail;
    std::size_t at = (mixed ^ mixed >> 32U) * 0x9E3779B97F4A7C15U >> (64 - slot_bits);
    for (std::size_t steps = 0; slots_[at].index >= 0; at = (at + 1) & last_slot) {
      if (slots_[at].head == head && (!is_long || texts_.text(static_cast<std::size_t>(slots_[at].index)) == text))
        break;
      if (++steps == 32) return false;  // Texts that differ only in their middle have one hash.
    }
    if (slots_[at].index < 0) {
      if (state_ != State::open || 4 * texts_.size() > last_slot || texts_.values.size() + text.size() > most_bytes)
        return false;
      slots_[at] = {head, static_cast<std::int32_t>(texts_.size())};
      texts_.append_text(text);
    }
    store(out + row * sizeof(std::int32_t), slots_[at].index);
  }
  return true;
}

}}}  // namespace widen
