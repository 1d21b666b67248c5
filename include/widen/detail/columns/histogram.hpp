// Counts numbers by their size, without knowing their range in advance. The width of a bin is a power of two, so that
// bins join without error as the range grows, and the order of the numbers does not matter.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Histogram {
 public:
  /// Makes room for the finite numbers between these two.
  WIDEN_INLINE void cover(double least, double most) {
    if (least >= least_ && most <= most_) return;
    least_ = std::min(least_, least);
    most_ = std::max(most_, most);
    if (least_ * scale_ < first_ || most_ * scale_ >= first_ + bins) make_room();
  }

  /// `cover` must have made room for the number.
  WIDEN_INLINE void add(double number, std::uint64_t count = 1) {
    counts_[static_cast<std::size_t>(std::min(static_cast<int>(number * scale_ - first_), bins - 1))] += count;
  }

  void merge(const Histogram& other) {
    if (other.least_ > other.most_) return;
    cover(other.least_, other.most_);
    add_bins_of(other);
  }

  /// Gives the counts in bars of one width from the least number to the greatest. No bar is narrower than `step`, which
  /// is the distance between two neighbouring values.
  std::vector<std::uint64_t> bars(std::size_t most_bars, double step) const {
    if (least_ > most_) return {};
    const double range = most_ * scale_ - least_ * scale_ + step * scale_;
    const double count =
        least_ == most_ ? 1 : std::min(static_cast<double>(most_bars), std::round(range / (step * scale_)));
    std::vector<std::uint64_t> all(static_cast<std::size_t>(count));
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
      const double share = count == 1 ? 0 : (first_ - least_ * scale_ + static_cast<double>(bin)) / range;
      all[static_cast<std::size_t>(std::clamp(share * count + 1e-9, 0.0, count - 1))] += counts_[bin];
    }
    return all;
  }

 private:
  static constexpr int bins = 512;

  WIDEN_NOINLINE void make_room() {
    const double largest = std::max(-least_, most_);
    int exponent = largest == 0 ? exponent_ : std::max(exponent_, std::ilogb(largest) - 50);
    while (std::floor(std::ldexp(most_, -exponent)) - std::floor(std::ldexp(least_, -exponent)) >= bins) ++exponent;
    const Histogram narrower = *this;
    exponent_ = exponent;
    scale_ = std::ldexp(1.0, -exponent);
    // The spare bins lie on both sides, so that numbers in any order seldom come here.
    first_ = std::floor(least_ * scale_);
    first_ -= std::floor((bins - 1 - (std::floor(most_ * scale_) - first_)) / 2);
    counts_ = {};
    add_bins_of(narrower);
  }

  void add_bins_of(const Histogram& finer) {
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
      if (finer.counts_[bin] == 0) continue;
      const double place = std::floor(std::ldexp(finer.first_ + static_cast<double>(bin), finer.exponent_ - exponent_));
      counts_[static_cast<std::size_t>(std::clamp<double>(place - first_, 0, bins - 1))] += finer.counts_[bin];
    }
  }

  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
  int exponent_ = -1000;  ///< A bin is 2 to the power of this wide.
  double scale_ = 0;
  double first_ = std::numeric_limits<double>::infinity();  ///< The first bin begins at so many widths.
  std::array<std::uint64_t, bins> counts_{};
};

}}}  // namespace widen
