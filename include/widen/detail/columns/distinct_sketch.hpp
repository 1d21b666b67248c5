// Estimates how many values differ, from their hashes. It is a HyperLogLog with the estimator of Otmar Ertl (2017),
// which needs no table of biases. Its standard error is 0.6%.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DistinctSketch {
 public:
  void add(std::uint64_t hash) { add(ranks(), hash); }

  /// A loop takes these once. A store of a byte could change any member, so each would be read again after it.
  std::uint8_t* ranks() { return ranks_.data(); }
  WIDEN_INLINE static void add(std::uint8_t* ranks, std::uint64_t hash) {
    const std::uint64_t at = hash >> rest_bits;
    ranks[at] =
        std::max(ranks[at], static_cast<std::uint8_t>(std::countr_zero(hash | std::uint64_t{1} << rest_bits) + 1));
  }

  void merge(const DistinctSketch& other) {
    for (std::size_t i = 0; i < ranks_.size(); ++i) ranks_[i] = std::max(ranks_[i], other.ranks_[i]);
  }

  double estimate() const {
    std::array<double, rest_bits + 2> counts{};
    for (const std::uint8_t rank : ranks_) ++counts[rank];
    const auto size = static_cast<double>(ranks_.size());
    double sum = 0;
    for (std::size_t rank = counts.size() - 1; rank > 0; --rank) sum = (sum + counts[rank]) / 2;
    // The registers that are still empty count by the series x + x^2 + 2 x^4 + 4 x^8 + ...
    double power = counts[0] / size;
    sum += size * power;
    for (int term = 0; term < 32; ++term) sum += std::ldexp(size, term) * (power *= power);
    return size * size / (2 * std::numbers::ln2 * sum);
  }

 private:
  static constexpr unsigned rest_bits = 64 - 15;

  std::vector<std::uint8_t> ranks_ = std::vector<std::uint8_t>(std::size_t{1} << (64 - rest_bits));
};

}}}  // namespace widen
