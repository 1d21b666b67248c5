// The lane for numbers that the screen's slots do not take: long ones, and those with an exponent.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "widen/detail/base/powers.hpp"
#include "widen/detail/values/lanes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds one of the numbers that the kernel has read.
struct LongNumber {
  std::uint32_t form_bits;
  bool negative;
  std::uint64_t magnitude;
  const std::uint64_t* double_bits;  ///< It is set if the form `has_double`.

  LongNumberForm form() const { return std::bit_cast<LongNumberForm>(form_bits); }
  bool has(std::uint8_t flag) const { return (form().flags & flag) != 0; }

  /// Tells whether its form tells if a DOUBLE holds it.
  bool tells_its_shape() const {
    return has(LongNumberForm::has_double) || form().digits - form().trailing_zeros > most_double_digits;
  }

  /// Stores it as any number type but FLOAT. False means only that the general path must judge it.
  WIDEN_INLINE bool store_as(Scalar type, std::size_t width, char* slot) const {
    if (type == float64) {
      if (has(LongNumberForm::has_double)) store(slot, *double_bits);
      return has(LongNumberForm::has_double);
    }
    const UInt128 sign = 0 - UInt128{negative};  // A branch on it would mispredict.
    if (type.id == TypeId::decimal) {
      const int shift = type.scale - form().scale;
      if (shift < 0 || form().digits + shift > type.precision) return false;
      store(slot, (magnitude * power_of_ten(shift) ^ sign) - sign);
      return true;
    }
    const auto range = static_cast<Range>(form().flags >> LongNumberForm::range_shift);
    if (has(LongNumberForm::is_fraction) || !fits({.kind = Kind::integer, .range = range}, type)) return false;
    const auto units = static_cast<std::uint64_t>((magnitude ^ sign) - sign);
    width == sizeof units ? store(slot, units) : static_cast<void>(std::memcpy(slot, &units, width));
    return true;
  }
};

/// Holds the numbers that the kernel has read of some cells of a strip.
struct LongReading {
  std::uint64_t cells = 0;
  LongNumbers numbers;
};

class LongNumberLane {
 public:
  /// Tells whether the last strip had so many such numbers that the screen is not worth its time. It is then given a
  /// verdict that rejects all.
  bool takes_all() const { return takes_all_; }

  /// Reads those of the cells that a screen has rejected which may be numbers.
  WIDEN_NOINLINE void read(const Kernels& kernels, const Ranges& cells, const NumberScreen& screen,
                           std::uint64_t rejected, bool finds_doubles, LongReading& out) const {
    // Most that a screen rejects are words.
    for (std::uint64_t left = takes_all_ ? 0 : rejected; left != 0; left &= left - 1) {
      const std::size_t i = lowest_bit(left);
      rejected ^= std::uint64_t{!is_digit(unwrapped(cells[i], screen.quote).back())} << i;
    }
    out.cells = rejected;
    if (rejected != 0) kernels.read_long_numbers(cells, rejected, screen, finds_doubles, out.numbers);
  }

  /// Passes each number that was read for which `takes(index, number)` is true.
  template <class Takes>
  WIDEN_NOINLINE StripVerdict pass(const Ranges& cells, const LongReading& reading, StripVerdict verdict, Takes takes) {
    const LongNumbers& numbers = reading.numbers;
    std::size_t long_ones = 0;
    std::size_t at = 0;
    for (std::uint64_t which = reading.cells; which != 0; which &= which - 1, ++at) {
      const LongNumber number{static_cast<std::uint32_t>(numbers.forms[at]), numbers.forms[at] >> 63U != 0,
                              numbers.magnitudes[at], &numbers.doubles[at]};
      if (number.form_bits == 0 || !takes(lowest_bit(which), number)) {
        verdict.empty |= cells[lowest_bit(which)].empty() ? which & (0 - which) : 0;
        continue;
      }
      verdict.rejected &= ~(which & (0 - which));
      long_ones +=
          std::size_t{number.form().digits >= double_digits} | std::size_t{number.has(LongNumberForm::has_exponent)};
    }
    takes_all_ = long_ones > strip_size / 3;
    return {verdict.rejected & ~verdict.empty, verdict.empty};
  }

 private:
  bool takes_all_ = false;
};

/// The forms whose shape a profile has. Of two with the same hash it keeps the later.
class KnownForms {
 public:
  /// A form that is not known is noted, since the general path is about to judge it.
  WIDEN_INLINE bool has(const LongNumber& number) {
    if (!table_.empty() && table_[slot_of(number.form_bits)] == number.form_bits) return true;
    if (number.tells_its_shape()) noted_.push_back(number.form_bits);
    return false;
  }

  /// Call it once the general path has judged all that the lane rejected.
  void take_noted() {
    if (noted_.empty()) return;
    table_.resize(std::size_t{1} << slot_bits);
    for (const std::uint32_t form : noted_) table_[slot_of(form)] = form;
    noted_.clear();
  }

 private:
  static constexpr unsigned slot_bits = 10;

  static std::size_t slot_of(std::uint64_t form) { return form * 0x9E3779B97F4A7C15U >> (64 - slot_bits); }

  std::vector<std::uint32_t> table_;
  std::vector<std::uint32_t> noted_;
};

}}}  // namespace widen
