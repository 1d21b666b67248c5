// Fills a column of a scalar type, a strip of cells at a time. A lane takes the plain values, and leaves the rest to
// the general path.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/convert/text_builder.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/values/lane_choice.hpp"
#include "widen/detail/values/long_number.hpp"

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

/// Holds what the lanes have learned about one column.
struct ScalarLanes {
  NumberScreen numbers;
  DateTimeLane date_times;
  LongNumberLane long_numbers;
  std::unique_ptr<Classifier> classifier;  ///< If options name the column.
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
    std::uint64_t truths = 0;
    const StripVerdict verdict = run_lane(field.type.scalar, lanes, cells.ranges.from(first), size, slots, truths);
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
          !store_scalar(token, field.type.scalar, field.declared, *classifier_, slot)) {
        misfits_.push_back(narrow(first + i));
        continue;
      }
      valid |= std::uint64_t{1} << i;
      truths |= std::uint64_t{truth != 0} << i;
      if (cell.kind == CellKind::csv_quoted) lanes.numbers.quote = values_.options.quote;
    }
    out.validity.append(valid, size);
    if (is_boolean) out.truths.append(truths, size);
  }

  StripVerdict run_lane(Scalar type, ScalarLanes& lanes, const Ranges& cells, std::size_t size, char* slots,
                        std::uint64_t& truths) {
    const Syntax syntax = values_.batch().syntax();
    const char quote = classifier_->quote(syntax);
    const Kernels& kernels = *values_.batch().window.kernels;
    const Kinds held = kinds_stored_in(type);
    const Lane lane = has_lanes_ ? lane_for(held, *classifier_) : Lane::none;
    if (lane == Lane::none) return {low_bits(size)};
    if (lane == Lane::numbers) return read_numbers(type, lanes, cells, size, slots);
    if (lane == Lane::booleans) return screen_booleans(cells, size, syntax == Syntax::csv ? quote : '\0', truths);
    std::int64_t* const values = numbers_.digits.data();
    const StripVerdict verdict = lane == Lane::iso_date_times
                                     ? lanes.date_times.screen(kernels, cells, size, quote, held, values)
                                     : screen_patterns(kernels, *classifier_, cells, size, quote, held, values);
    for (std::uint64_t left = verdict.empty; left != 0; left &= left - 1) values[lowest_bit(left)] = 0;
    kernels.store_numbers(numbers_, size, {value_width(type.id)}, slots);
    return verdict;
  }

  StripVerdict read_numbers(Scalar type, ScalarLanes& lanes, const Ranges& cells, std::size_t size, char* slots) {
    const std::size_t width = value_width(type.id);
    if (lanes.long_numbers.takes_all()) std::memset(slots, 0, size * width);
    const StripVerdict verdict = lanes.long_numbers.takes_all()
                                     ? StripVerdict{low_bits(size)}
                                     : read_short_numbers(type, lanes.numbers, cells, size, slots);
    if (verdict.rejected == 0) return verdict;
    return lanes.long_numbers.screen(
        *values_.batch().window.kernels, cells, lanes.numbers, verdict, type == float64,
        [=](std::size_t i, const LongNumber& number) { return number.store_as(type, width, slots + i * width); });
  }

  StripVerdict read_short_numbers(Scalar type, NumberScreen& screen, const Ranges& cells, std::size_t size,
                                  char* slots) {
    const Kernels& kernels = *values_.batch().window.kernels;
    StripVerdict verdict = kernels.screen_numbers(cells, size, screen, &numbers_);
    const NumberSlots layout{value_width(type.id), type == float64, type.scale, type.precision <= 18};
    const std::uint64_t doubtful = kernels.store_numbers(numbers_, size, layout, slots) & ~verdict.empty;
    if (!layout.are_doubles) return {verdict.rejected | doubtful, verdict.empty};
    for (std::uint64_t zeros = doubtful; zeros != 0; zeros &= zeros - 1) {
      const std::size_t i = lowest_bit(zeros);
      if (unwrapped(cells[i], screen.quote)[0] == '-') store(slots + i * sizeof(double), -0.0);
    }
    return verdict;
  }

  BatchValues& values_;
  Classifier* classifier_ = nullptr;  ///< This is the classifier of the column that is being filled.
  bool has_lanes_ = false;
  Buffer<Cell> gathered_;
  StripNumbers numbers_{};
  std::vector<std::uint32_t> misfits_;
  TextBuilder texts_;
};

}}}  // namespace widen
