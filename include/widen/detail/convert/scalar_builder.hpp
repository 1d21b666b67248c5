// Fills a column of a scalar type, a strip of cells at a time. A lane takes the plain values, and leaves the rest to
// the general path.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/convert/text_builder.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/values/marker_lane.hpp"
#include "widen/detail/values/strip_reading.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The plain numbers that a type surely holds. Integers get every length, and their range is checked afterwards.
inline NumberScreen screen_for(Scalar type) {
  const auto up_to = [](int count) {
    return static_cast<std::uint32_t>(low_bits(static_cast<std::size_t>(std::min(count, double_digits)) + 1));
  };
  NumberScreen screen;
  screen.whole_digits = screen.fraction_digits =
      up_to(type.id == TypeId::decimal ? integer_digits(type) : double_digits);
  screen.scales = up_to(type == float64 ? double_digits : type.scale) & ~1U;
  return screen;
}

/// Tells whether `wide` passes all that `narrow` does, and with the same meaning.
inline bool passes_all_of(const NumberScreen& wide, const NumberScreen& narrow) {
  const std::span<const std::uint64_t> markers = markers_of(narrow);
  return ((narrow.whole_digits & ~wide.whole_digits) | (narrow.fraction_digits & ~wide.fraction_digits) |
          (narrow.scales & ~wide.scales)) == 0 &&
         narrow.point == wide.point &&
         std::all_of(markers.begin(), markers.end(), [&](std::uint64_t marker) { return has_marker(wide, marker); });
}

/// Holds what the lanes have learned about one column.
struct ScalarLanes {
  NumberScreen numbers;
  DateTimeLane date_times;
  LongNumberLane long_numbers;
  std::unique_ptr<Classifier> classifier;  ///< If options name the column.
  bool has_null_markers = false;           ///< The number screen has got them.
};

class ScalarBuilder {
 public:
  explicit ScalarBuilder(BatchValues& values) : values_(values), texts_(values) {}

  /// Appends a value or a null for each slot from `first` up to `end`. Returns the slots of the misfits, which hold
  /// until the next call.
  const std::vector<std::uint32_t>& fill(const Field& field, ScalarLanes& lanes, const CellSelection& selection,
                                         std::size_t first, std::size_t end, Array& out) {
    const Batch& batch = values_.batch();
    misfits_.clear();
    SelectedCells cells{selection.whole, nullptr, {}};
    if (selection.whole != nullptr) {
      cells.ranges = BatchInternals::ranges(batch, *selection.whole);
      cells.list = BatchInternals::listed_cells(*selection.whole);
    } else {
      Cell* const list = gathered_.room(selection.size);
      for (std::size_t slot = first; slot < end; ++slot) list[slot] = selection.runs[slot].as_cell();
      cells = {nullptr, list, ranges_of(batch.window.text.data(), list)};
    }
    classifier_ = lanes.classifier ? lanes.classifier.get() : &values_.classifier;
    has_lanes_ = classifier_->allows_lanes(batch) && !values_.strings_are_cells;
    lanes.numbers.point = classifier_->point(batch.syntax());
    out.values.room((selection.size - first) * value_width(out.id));
    if (has_offsets(out.id)) out.offsets.room(selection.size - first);
    if (!std::exchange(lanes.has_null_markers, true))
      add_null_markers(lanes.numbers, *classifier_, batch.syntax(), values_.options);
    for (std::size_t at = first; at < end; at += strip_size) {
      const std::size_t size = std::min(strip_size, end - at);
      if (has_offsets(out.id)) {
        texts_.fill(selection, cells, at, size, *classifier_, has_lanes_, out);
      } else {
        fill_values(field, lanes, cells, at, size, out);
      }
    }
    return misfits_;
  }

 private:
  void fill_values(const Field& field, ScalarLanes& lanes, const SelectedCells& cells, std::size_t first,
                   std::size_t size, Array& out) {
    const bool is_boolean = out.id == TypeId::boolean;
    const std::size_t width = value_width(out.id);
    char* const slots = out.values.extend(size * width);
    // A batch is larger than the nearer caches. Its memory is fetched while the lane reads the cells.
    for (std::size_t at = 0; at < size * width; at += 64) __builtin_prefetch(slots + at, 1);
    const Ranges ranges = cells.ranges.from(first);
    const Scalar type = field.type.scalar;
    const Lane lane = has_lanes_ ? lane_for(kinds_stored_in(type), *classifier_) : Lane::none;
    if (lane == Lane::none || !takes_from_profiler(lane, type, lanes, cells.column, first, size))
      run_lane(lane, type, lanes, ranges, size);
    const StripVerdict verdict = store_reading(type, lanes, ranges, size, slots, out);
    std::uint64_t truths = reading_.lane == Lane::booleans ? reading_.truths : 0;
    std::uint64_t valid = low_bits(size) & ~(verdict.rejected | verdict.empty);
    for (std::uint64_t left = verdict.rejected; left != 0; left &= left - 1) {
      const std::size_t i = lowest_bit(left);
      const Cell cell = cells[first + i];
      char truth = 0;
      char* const slot = width == 0 ? &truth : slots + i * width;
      std::memset(slot, 0, width);
      const Token token = cell.is_nested() ? Token{"{"} : values_.token(cell, *classifier_);
      values_.null_markers += token.is_null && cell.begin != cell.end ? 1U : 0U;
      // A blank text that stood in a column or in the rescued data is a value, and must not vanish when it is retyped.
      if (values_.strings_are_cells ? token.is_null : is_null_unless_text(token)) continue;
      if (is_null_unless_text(token) || (has_lanes_ && classifier_->is_word(token.text)) ||
          !store_scalar(token, type, field.declared, *classifier_, slot)) {
        misfits_.push_back(narrow(first + i));
        continue;
      }
      valid |= std::uint64_t{1} << i;
      truths |= std::uint64_t{truth != 0} << i;
      if (std::all_of(slot, slot + width, [](char byte) { return byte == 0; }))
        out.has_signless_zero = out.has_signless_zero || token.text.find_first_not_of("0.") != std::string_view::npos;
      if (cell.kind == CellKind::csv_quoted) lanes.numbers.quote = values_.options.quote;
    }
    out.validity.append(valid, size);
    if (is_boolean) out.truths.append(truths, size);
  }

  /// Hands the strip to the column's profiler, if it has one. Gives true if that has read it as this lane would.
  bool takes_from_profiler(Lane lane, Scalar type, const ScalarLanes& lanes, const Column* column, std::size_t first,
                           std::size_t size) {
    if (column == nullptr) return false;
    Observation& observation = BatchInternals::observation(*column);
    if (observation.observer == nullptr || observation.cells != first) return false;
    observation.cells += size;
    observation.observer->observe_strip(values_.batch(), *column, first, size, reading_);
    if (reading_.lane != lane) return false;
    if (lane == Lane::numbers) return passes_all_of(lanes.numbers, *reading_.screen);
    // Dates alone are counted in days, and in microseconds beside times.
    return lane == Lane::booleans || ((reading_.kinds & ~kinds_stored_in(type)) == 0 &&
                                      (reading_.kinds == bits_of(Kind::date)) == (type == date) &&
                                      reading_.classifier->plain_patterns() == classifier_->plain_patterns());
  }

  void run_lane(Lane lane, Scalar type, ScalarLanes& lanes, const Ranges& cells, std::size_t size) {
    const Syntax syntax = values_.batch().syntax();
    const char quote = classifier_->quote(syntax);
    const Kernels& kernels = *values_.batch().window.kernels;
    std::int64_t* const values = reading_.numbers.digits.data();
    StripVerdict& verdict = reading_.verdict;
    reading_.lane = lane;
    verdict = {low_bits(size)};
    if (lane == Lane::booleans)
      verdict = screen_booleans(cells, size, syntax == Syntax::csv ? quote : '\0', reading_.truths);
    if (lane == Lane::iso_date_times)
      verdict = lanes.date_times.screen(kernels, cells, size, quote, kinds_stored_in(type), values);
    if (lane == Lane::date_patterns)
      verdict =
          screen_patterns(kernels, *classifier_, lanes.date_times, cells, size, quote, kinds_stored_in(type), values);
    if (lane != Lane::numbers) return;
    if (syntax == Syntax::csv && cells.text[cells.begin(0)] == quote) lanes.numbers.quote = quote;
    reading_.screen = &lanes.numbers;
    reading_.has_short_numbers = !lanes.long_numbers.takes_all();
    if (reading_.has_short_numbers) verdict = kernels.screen_numbers(cells, size, lanes.numbers, &reading_.numbers);
    reading_.long_numbers.cells = 0;
    if (verdict.rejected != 0)
      lanes.long_numbers.read(kernels, cells, lanes.numbers, verdict.rejected, type == float64, reading_.long_numbers);
  }

  /// Writes the values of the reading, and gives what is left for the general path.
  StripVerdict store_reading(Scalar type, ScalarLanes& lanes, const Ranges& cells, std::size_t size, char* slots,
                             Array& out) {
    const std::size_t width = value_width(type.id);
    StripVerdict verdict = reading_.verdict;
    if (is_among(reading_.lane, Lane::none, Lane::booleans)) return verdict;
    if (reading_.lane != Lane::numbers) {
      for (std::uint64_t left = verdict.empty; left != 0; left &= left - 1)
        reading_.numbers.digits[lowest_bit(left)] = 0;
      values_.batch().window.kernels->store_numbers(reading_.numbers, size, {width}, slots);
      return verdict;
    }
    if (reading_.has_short_numbers) {
      verdict.rejected |= store_short_numbers(type, cells, size, slots);
      values_.null_markers += reading_.screen->marked;
      out.has_signless_zero = out.has_signless_zero || reading_.numbers.has_negative_zero;
    } else {
      std::memset(slots, 0, size * width);
    }
    if (reading_.long_numbers.cells == 0) return verdict;
    bool has_negative_zero = false;
    verdict = lanes.long_numbers.pass(cells, reading_.long_numbers, verdict,
                                      [&, type, width, slots](std::size_t i, const LongNumber& number) {
                                        has_negative_zero |= number.negative & (number.magnitude == 0);
                                        return number.store_as(type, width, slots + i * width);
                                      });
    out.has_signless_zero = out.has_signless_zero || has_negative_zero;
    return verdict;
  }

  /// Gives the cells that are out of the type's range.
  std::uint64_t store_short_numbers(Scalar type, const Ranges& cells, std::size_t size, char* slots) {
    const NumberSlots layout{value_width(type.id), type == float64, type.scale, type.precision <= 18};
    const StripNumbers& numbers = reading_.numbers;
    const std::uint64_t outside = values_.batch().window.kernels->store_numbers(numbers, size, layout, slots);
    for (std::size_t i = 0; layout.are_doubles && numbers.has_negative_zero && i < size; ++i) {
      const bool is_zero = numbers.digits[i] == 0 && (reading_.verdict.empty >> i & 1U) == 0;
      if (is_zero && unwrapped(cells[i], reading_.screen->quote)[0] == '-') store(slots + i * sizeof(double), -0.0);
    }
    return outside & ~reading_.verdict.empty;
  }

  BatchValues& values_;
  Classifier* classifier_ = nullptr;  ///< This is the classifier of the column that is being filled.
  bool has_lanes_ = false;
  Buffer<Cell> gathered_;
  StripReading reading_;
  std::vector<std::uint32_t> misfits_;
  TextBuilder texts_;
};

}}}  // namespace widen
