// Counts how often each value of a column occurs, in bounded memory. Once too many differ, a sketch estimates their
// number, and only the common ones are still counted.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/columns/bounds.hpp"
#include "widen/detail/columns/distinct_sketch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// No two words have one hash. It is the last step of SplitMix64.
WIDEN_INLINE std::uint64_t scrambled(std::uint64_t word) {
  word = (word ^ word >> 30U) * 0xBF58476D1CE4E5B9U;
  word = (word ^ word >> 27U) * 0x94D049BB133111EBU;
  return word ^ word >> 31U;
}

WIDEN_INLINE std::uint64_t hash_of_pair(UInt128 words, std::uint64_t seed = 0) {
  return scrambled(scrambled(static_cast<std::uint64_t>(words >> 64U) + seed) + static_cast<std::uint64_t>(words));
}

/// The text must lie in the column.
WIDEN_INLINE std::uint64_t hash_of_text(std::string_view text, const Array& column) {
  constexpr std::size_t step = sizeof(UInt128);
  if (text.size() < step) return hash_of_pair(head_of(text, column));
  std::uint64_t hash = text.size();
  for (std::size_t at = 0; at + step < text.size(); at += step)
    hash = hash_of_pair(load<UInt128>(text.data() + at), hash);
  return hash_of_pair(load<UInt128>(text.data() + text.size() - step), hash);
}

class ValueCounts {
 public:
  /// A longer text is kept cut, and ends in an ellipsis.
  static constexpr std::size_t longest_text = 200;

  /// It counts exactly as long as at most `most_exact` values differ.
  ValueCounts(TypeId type, std::size_t most_exact) : most_exact_(most_exact), values_(type, {}) { place_all(16); }

  bool is_exact() const { return !sketch_; }
  std::uint64_t distinct() const {
    return sketch_
               ? std::max<std::uint64_t>(static_cast<std::uint64_t>(std::llround(sketch_->estimate())), most_exact_ + 1)
               : entries_.size();
  }

  /// Gives the values that it knows, each once.
  const Array& values() const { return values_; }
  /// Unless it `is_exact`, the value has occurred at least so often.
  std::uint64_t count(std::size_t value) const { return entries_[value].count; }

  /// Gives the positions of the commonest among `values`, the commonest first.
  std::vector<std::size_t> commonest(std::size_t most) const {
    std::vector<std::size_t> order(entries_.size());
    std::iota(order.begin(), order.end(), 0);
    sort_stably(order, [this](std::size_t a, std::size_t b) { return count(a) > count(b); });
    order.resize(std::min(order.size(), most));
    return order;
  }

  void add(const Array& column) {
    if (has_offsets(column.id))
      return add_each(column, [&](std::size_t row) { return hash_of_text(column.text(row), column); });
    if (column.id == TypeId::boolean)
      return add_each(column, [&](std::size_t row) { return scrambled(column.truths[row] ? 1 : 0); });
    with_stored_type(column.id, [&]<class Stored>(Stored) {
      add_each(column, [&](std::size_t row) { return hash_of(column.at<Stored>(row)); });
    });
  }

  void merge(const ValueCounts& other) {
    if (other.sketch_ && !sketch_) start_sketch();
    if (other.sketch_) sketch_->merge(*other.sketch_);
    for (std::size_t i = 0; i < other.entries_.size(); ++i) {
      const Entry& entry = other.entries_[i];
      if (sketch_) sketch_->add(entry.hash);
      const std::uint32_t known = slot_for(entry.hash);
      known != 0 ? static_cast<void>(entries_[known - 1].count += entry.count) : take(entry, other.values_, i);
    }
  }

 private:
  struct Entry {
    std::uint64_t hash = 0;
    std::uint64_t count = 0;
  };

  static constexpr std::size_t most_common = 256;
  /// Beside a sketch, one in so many of the unknown values is taken in. So one that is common soon is, and is counted
  /// from then on. It is a prime, so that it keeps in step with no short cycle of values.
  static constexpr std::uint64_t admission = 61;

  template <class Stored>
  WIDEN_INLINE static std::uint64_t hash_of(Stored value) {
    if constexpr (std::is_floating_point_v<Stored>) {
      // The two zeros are one value, and so are all NaNs.
      return scrambled(std::isnan(value) ? UINT64_MAX : std::bit_cast<std::uint64_t>(double{value} + 0.0));
    } else if constexpr (sizeof value > sizeof(std::uint64_t)) {
      return hash_of_pair(static_cast<UInt128>(value));
    } else {
      return scrambled(static_cast<std::uint64_t>(value) + 0x9E3779B97F4A7C15U);
    }
  }

  template <class Hash>
  WIDEN_NOINLINE void add_each(const Array& column, Hash hash_at) {
    for (std::size_t row = 0, size = column.size(); row < size; ++row) {
      if (!column.validity[row]) continue;
      const std::uint64_t hash = hash_at(row);
      if (const std::uint32_t known = slot_for(hash); known != 0) {
        ++entries_[known - 1].count;
        continue;
      }
      if (sketch_) sketch_->add(hash);
      if (sketch_ && --until_admission_ != 0) continue;
      until_admission_ = admission;
      take({hash, 1}, column, row);
    }
  }

  /// Gives the slot that has the number of the hash's entry, from 1, or else the empty one where that would go.
  WIDEN_INLINE std::uint32_t& slot_for(std::uint64_t hash) {
    std::size_t at = static_cast<std::size_t>(hash >> 20U) & mask_;
    while (slots_[at] != 0 && entries_[slots_[at] - 1].hash != hash) at = (at + 1) & mask_;
    return slots_[at];
  }

  void place_all(std::size_t slots) {
    slots_.assign(slots, 0);
    mask_ = slots - 1;
    for (std::size_t i = 0; i < entries_.size(); ++i) slot_for(entries_[i].hash) = narrow(i + 1);
  }

  WIDEN_NOINLINE void take(Entry entry, const Array& column, std::size_t row) {
    entries_.push_back(entry);
    slot_for(entry.hash) = narrow(entries_.size());
    if (has_offsets(column.id) && column.text(row).size() > longest_text) {
      values_.append_text(std::string(utf8_prefix(column.text(row), longest_text - 3)) + "…");
    } else {
      values_.append_rows(column, row, 1);
    }
    if (!sketch_ && entries_.size() > most_exact_) start_sketch();
    if (sketch_ && entries_.size() >= 2 * most_common) keep_commonest();
    // Nearly empty slots make the outcome of a search one that the processor guesses right.
    if (entries_.size() * (slots_.size() < 8192 ? 16 : 4) > slots_.size()) place_all(2 * slots_.size());
  }

  void start_sketch() {
    sketch_.emplace();
    for (const Entry& entry : entries_) sketch_->add(entry.hash);
  }

  void keep_commonest() {
    std::vector<Entry> entries;
    Array values = values_.without_rows();
    for (const std::size_t kept : commonest(most_common)) {
      entries.push_back(entries_[kept]);
      values.append_rows(values_, kept, 1);
    }
    entries_ = std::move(entries);
    values_ = std::move(values);
    place_all(32 * most_common);
  }

  std::size_t most_exact_;
  std::vector<Entry> entries_;
  Array values_;  ///< It has a row for each entry.
  std::vector<std::uint32_t> slots_;
  std::size_t mask_ = 0;
  std::optional<DistinctSketch> sketch_;
  std::uint64_t until_admission_ = admission;
};

}}}  // namespace widen
