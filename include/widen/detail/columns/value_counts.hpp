// Counts how often each value of a column occurs, in bounded memory. Once too many differ, a sketch estimates their
// number, and only the common ones are still counted.
#pragma once

#include <algorithm>
#include <array>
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

/// Multiplies the two halves, and folds the product. The constants keep a half that is 0 from wiping out the other.
WIDEN_INLINE std::uint64_t folded(UInt128 words, std::uint64_t seed) {
  const UInt128 product = UInt128{static_cast<std::uint64_t>(words) ^ 0xA3B195354A39B70DU} *
                          (static_cast<std::uint64_t>(words >> 64U) ^ seed ^ 0x9E3779B97F4A7C15U);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// The text must lie in the column.
WIDEN_INLINE std::uint64_t hash_of_text(std::string_view text, const Array& column) {
  constexpr std::size_t step = sizeof(UInt128);
  if (text.size() < step) return scrambled(folded(head_of(text, column), 0));
  std::uint64_t hash = text.size() * 0xBF58476D1CE4E5B9U;
  for (std::size_t at = 0; at + step < text.size(); at += step) hash = folded(load<UInt128>(text.data() + at), hash);
  return scrambled(folded(load<UInt128>(text.data() + text.size() - step), hash));
}

class ValueCounts {
 public:
  /// A longer text is kept cut, and ends in an ellipsis.
  static constexpr std::size_t longest_text = 200;

  /// It counts exactly as long as at most `most_exact` values differ. That must be less than 65,535.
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

  /// Gives false if it has seen all of the values before.
  bool add(const Array& column) {
    has_met_unknown_ = false;
    if (has_offsets(column.id))
      add_each(column, [&](std::size_t row) { return hash_of_text(column.text(row), column); });
    if (column.id == TypeId::boolean)
      add_each(column, [&](std::size_t row) { return scrambled(column.truths[row] ? 1 : 0); });
    with_stored_type(column.id, [&]<class Stored>(Stored) {
      add_each(column, [&](std::size_t row) { return hash_of(column.at<Stored>(row)); });
    });
    return has_met_unknown_;
  }

  void merge(const ValueCounts& other) {
    if (other.sketch_ && !sketch_) start_sketch();
    if (other.sketch_) sketch_->merge(*other.sketch_);
    for (std::size_t i = 0; i < other.entries_.size(); ++i) {
      const Entry& entry = other.entries_[i];
      if (sketch_) sketch_->add(entry.hash);
      const std::uint16_t known = slot_for(entry.hash);
      known != 0 ? static_cast<void>(entries_[known - 1].count += entry.count) : take(entry, other.values_, i);
    }
  }

 private:
  struct Entry {
    std::uint64_t hash = 0;
    std::uint64_t count = 0;
  };

  struct Table {
    std::uint16_t* slots;
    Entry* entries;
    std::size_t mask;

    /// Gives the slot that has the number of the hash's entry, from 1, or else the empty one where that would go.
    WIDEN_INLINE std::uint16_t& slot_for(std::uint64_t hash) const {
      std::size_t at = static_cast<std::size_t>(hash >> 20U) & mask;
      while (slots[at] != 0 && entries[slots[at] - 1].hash != hash) at = (at + 1) & mask;
      return slots[at];
    }
  };

  static constexpr std::size_t most_common = 256;
  /// Beside a sketch, one in so many of the unknown values is taken in. So one that is common soon is, and is counted
  /// from then on. It is a prime, so that it keeps in step with no short cycle of values.
  static constexpr std::uint64_t admission = 127;

  template <class Stored>
  WIDEN_INLINE static std::uint64_t hash_of(Stored value) {
    if constexpr (std::is_floating_point_v<Stored>) {
      // The two zeros are one value, and so are all NaNs.
      return scrambled(std::isnan(value) ? UINT64_MAX : std::bit_cast<std::uint64_t>(double{value} + 0.0));
    } else if constexpr (sizeof value > sizeof(std::uint64_t)) {
      const auto low = static_cast<std::int64_t>(value);
      return value == low ? hash_of(low) : scrambled(folded(static_cast<UInt128>(value), 0));
    } else {
      return scrambled(static_cast<std::uint64_t>(value) + 0x9E3779B97F4A7C15U);
    }
  }

  /// The hashes of a strip are made first, so that a wrong guess in a search does not hold up the next of them.
  template <class Hash>
  WIDEN_NOINLINE void add_each(const Array& column, Hash hash_at) {
    std::array<std::uint64_t, 64> hashes{};
    for (std::size_t first = 0; first < column.size(); first += hashes.size()) {
      const std::uint64_t valid = column.validity.word(first / 64);
      for (std::uint64_t left = valid; left != 0; left &= left - 1)
        hashes[lowest_bit(left)] = hash_at(first + lowest_bit(left));
      for (std::uint64_t left = valid; left != 0;) {
        left = count_known(hashes, left);
        if (left == 0) break;
        take({hashes[lowest_bit(left)], 1}, column, first + lowest_bit(left));
        left &= left - 1;
      }
    }
  }

  /// Goes through the hashes whose bits are set, and gives the bits from the first one on that must get an entry.
  WIDEN_NOINLINE std::uint64_t count_known(const std::array<std::uint64_t, 64>& hashes, std::uint64_t left) {
    const Table table{slots_.data(), entries_.data(), slots_.size() - 1};
    std::uint8_t* const ranks = sketch_ ? sketch_->ranks() : nullptr;
    std::uint64_t unknown = 0;
    const std::uint64_t admitted = sketch_ ? until_admission_ : 1;
    for (; left != 0; left &= left - 1) {
      const std::uint64_t hash = hashes[lowest_bit(left)];
      if (const std::uint16_t known = table.slot_for(hash); known != 0) {
        ++table.entries[known - 1].count;
        continue;
      }
      if (ranks != nullptr) DistinctSketch::add(ranks, hash);
      if (++unknown == admitted) break;
    }
    has_met_unknown_ = has_met_unknown_ || unknown != 0;
    until_admission_ = left != 0 ? admission : until_admission_ - unknown;
    return left;
  }

  std::uint16_t& slot_for(std::uint64_t hash) {
    return Table{slots_.data(), entries_.data(), slots_.size() - 1}.slot_for(hash);
  }

  void place_all(std::size_t slots) {
    slots_.assign(slots, 0);

    for (std::size_t i = 0; i < entries_.size(); ++i) slot_for(entries_[i].hash) = static_cast<std::uint16_t>(i + 1);
  }

  WIDEN_NOINLINE void take(Entry entry, const Array& column, std::size_t row) {
    entries_.push_back(entry);
    slot_for(entry.hash) = static_cast<std::uint16_t>(entries_.size());
    if (has_offsets(column.id) && column.text(row).size() > longest_text) {
      values_.append_text(std::string(utf8_prefix(column.text(row), longest_text - 3)) + "…");
    } else {
      values_.append_rows(column, row, 1);
    }
    if (!sketch_ && entries_.size() > most_exact_) start_sketch();
    if (sketch_ && entries_.size() >= 2 * most_common) keep_commonest();
    // Nearly empty slots make the outcome of a search one that the processor guesses right.
    if (entries_.size() * (slots_.size() < 16'384 ? 16 : 4) > slots_.size()) place_all(2 * slots_.size());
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
    place_all(64 * most_common);
  }

  std::size_t most_exact_;
  std::vector<Entry> entries_;
  Array values_;  ///< It has a row for each entry.
  std::vector<std::uint16_t> slots_;
  bool has_met_unknown_ = false;
  std::optional<DistinctSketch> sketch_;
  std::uint64_t until_admission_ = admission;
};

}}}  // namespace widen
