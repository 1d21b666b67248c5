// Fills a column of a scalar type, a strip of cells at a time. A lane takes the plain values, and leaves the rest to
// the general path.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "widen/columns/array.hpp"
#include "widen/columns/scalar_store.hpp"
#include "widen/convert/render.hpp"
#include "widen/values/lanes.hpp"
#include "widen/values/long_number.hpp"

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

/// What the lanes have learned about one column.
struct ScalarLanes {
  NumberScreen numbers;
  DateTimeLane date_times;
  std::unique_ptr<Classifier> classifier;  ///< If options name the column.
};

class ScalarBuilder {
 public:
  explicit ScalarBuilder(BatchValues& values) : values_(values) {}

  /// Appends a value or a null for each slot from `first` up to `end`. Returns the slots of the misfits, which hold
  /// until the next call.
  const std::vector<std::uint32_t>& fill(const Field& field, ScalarLanes& lanes, const CellSelection& selection,
                                         std::size_t first, std::size_t end, Array& out) {
    const Batch& batch = values_.batch();
    misfits_.clear();
    Cells cells{selection.whole, nullptr, {}};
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
        fill_texts(selection, cells, at, size, out);
      } else {
        fill_values(field, lanes, cells, at, size, out);
      }
    }
    return misfits_;
  }

 private:
  struct Cells {
    const Column* column;
    const Cell* list;
    Ranges ranges;

    WIDEN_INLINE Cell operator[](std::size_t slot) const { return list != nullptr ? list[slot] : (*column)[slot]; }
  };

  void fill_values(const Field& field, ScalarLanes& lanes, const Cells& cells, std::size_t first, std::size_t size,
                   Array& out) {
    const bool is_boolean = out.id == TypeId::boolean;
    const std::size_t width = value_width(out.id);
    char* const slots = out.values.extend(size * width);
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
      if (is_null_unless_text(token)) continue;
      if ((has_lanes_ && classifier_->is_word(token.text)) ||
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

  StripVerdict run_lane(Scalar type, ScalarLanes& lanes, Ranges cells, std::size_t size, char* slots,
                        std::uint64_t& truths) {
    const Syntax syntax = values_.batch().syntax();
    const char quote = classifier_->quote(syntax);
    if (has_lanes_ && is_number(type) && type != float32) {
      StripVerdict verdict = read_numbers(type, lanes.numbers, cells, size, slots);
      if (verdict.rejected != 0)
        verdict.rejected = read_long_numbers(type, lanes.numbers, cells, verdict.rejected, slots);
      return verdict;
    }
    if (has_lanes_ && type == boolean)
      return screen_booleans(cells, size, syntax == Syntax::csv ? quote : '\0', truths);
    if (!has_lanes_ || !is_temporal(type) || !classifier_->reads_only_iso()) return {low_bits(size)};
    const Kinds held = type == date        ? bits_of(Kind::date)
                       : type == timestamp ? bits_of(Kind::zoned_time)
                                           : bits_of(Kind::date, Kind::local_time);
    const StripVerdict verdict =
        lanes.date_times.screen(*values_.batch().window.kernels, cells, size, quote, held, numbers_.digits.data());
    for (std::uint64_t left = verdict.empty; left != 0; left &= left - 1) numbers_.digits[lowest_bit(left)] = 0;
    if (type == date) {
      store_integers<std::int32_t>(size, slots);
    } else {
      std::memcpy(slots, numbers_.digits.data(), size * sizeof(std::int64_t));
    }
    return verdict;
  }

  StripVerdict read_numbers(Scalar type, NumberScreen& screen, Ranges cells, std::size_t size, char* slots) {
    StripVerdict verdict = values_.batch().window.kernels->screen_numbers(cells, size, screen, &numbers_);
    switch (type.id) {
      case TypeId::int8:
        verdict.rejected |= store_integers<std::int8_t>(size, slots);
        break;
      case TypeId::int16:
        verdict.rejected |= store_integers<std::int16_t>(size, slots);
        break;
      case TypeId::int32:
        verdict.rejected |= store_integers<std::int32_t>(size, slots);
        break;
      case TypeId::int64:
        std::memcpy(slots, numbers_.digits.data(), size * sizeof(std::int64_t));
        break;
      case TypeId::float64:
        store_doubles(cells, size, slots);
        break;
      default:
        store_decimals(type.scale, size, slots);
    }
    return verdict;
  }

  /// Reads the numbers among the `rejected` cells that were only too long for the kernel. Returns the mask of the
  /// others, which the general path must judge.
  WIDEN_NOINLINE static std::uint64_t read_long_numbers(Scalar type, const NumberScreen& screen, Ranges cells,
                                                        std::uint64_t rejected, char* slots) {
    const std::size_t width = value_width(type.id);
    for (std::uint64_t left = rejected; left != 0; left &= left - 1) {
      const std::size_t i = lowest_bit(left);
      Number number;
      const bool is_read = read_long_number(unwrapped(cells[i], screen.quote), screen.point, number);
      if (is_read && store_exactly(number, type, slots + i * width)) rejected ^= std::uint64_t{1} << i;
    }
    return rejected;
  }

  /// Stores the numbers of a strip, and returns the mask of those that the type cannot hold. For 8 bits, adding 128
  /// moves -128 to 127 into 0 to 255, so any bit from the ninth on shows a number outside.
  template <class Integer>
  std::uint64_t store_integers(std::size_t size, char* __restrict slots) const {
    constexpr unsigned bits = 8 * sizeof(Integer);
    const auto excess = [this](std::size_t i) {
      return (static_cast<std::uint64_t>(numbers_.digits[i]) + (std::uint64_t{1} << (bits - 1))) >> bits;
    };
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < size; ++i) {
      store(slots + i * sizeof(Integer), static_cast<Integer>(numbers_.digits[i]));
      any |= excess(i);
    }
    std::uint64_t rejected = 0;
    for (std::size_t i = 0; any != 0 && i < size; ++i) rejected |= std::uint64_t{excess(i) != 0} << i;
    return rejected;
  }

  /// Fifteen digits and a power of ten are both exact doubles, so their quotient is correctly rounded.
  void store_doubles(Ranges cells, std::size_t size, char* __restrict slots) const {
    for (std::size_t i = 0; i < size; ++i) {
      double value = static_cast<double>(numbers_.digits[i]) /
                     exact_powers[static_cast<std::size_t>(numbers_.scales[i]) % longest_screened_number];
      if (numbers_.digits[i] == 0 && cells[i].find('-') != std::string_view::npos) value = -0.0;
      store(slots + i * sizeof value, value);
    }
  }

  void store_decimals(int scale, std::size_t size, char* __restrict slots) const {
    std::int64_t other_scales = 0;
    for (std::size_t i = 0; i < size; ++i) {
      store(slots + i * sizeof(Int128), numbers_.digits[i]);
      store(slots + i * sizeof(Int128) + 8, numbers_.digits[i] >> 63);
      other_scales |= numbers_.scales[i] ^ scale;
    }
    for (std::size_t i = 0; other_scales != 0 && i < size; ++i) {
      const UInt128 factor = power_of_ten(std::max<std::int64_t>(scale - numbers_.scales[i], 0));
      store(slots + i * sizeof(Int128), static_cast<UInt128>(numbers_.digits[i]) * factor);
    }
  }

  void fill_texts(const CellSelection& selection, const Cells& cells, std::size_t first, std::size_t size, Array& out) {
    if (cells.list != nullptr) {
      const auto cell_at = [list = cells.list + first](std::size_t i) { return list[i]; };
      return fill_texts(selection, cell_at, first, size, out);
    }
    const auto cell_at = [grid = cells.ranges.from(first), quote = values_.options.quote](std::size_t i) {
      const bool is_quoted = grid.text[grid.begin(i)] == quote && quote != '\0';
      return Cell{grid.begin(i), grid.end(i), 0, is_quoted ? CellKind::csv_quoted : CellKind::text};
    };
    fill_texts(selection, cell_at, first, size, out);
  }

  template <class CellAt>
  WIDEN_NOINLINE void fill_texts(const CellSelection& selection, CellAt cell_at, std::size_t first, std::size_t size,
                                 Array& out) {
    constexpr std::size_t short_text = 32;
    const Options& options = values_.options;
    const Window& window = values_.batch().window;
    const char* const text = window.text.data();
    const bool is_plain = has_lanes_ && !classifier_->has_null_values(values_.batch().syntax());
    const std::uint32_t plain_kinds =
        is_plain ? bits_of(CellKind::null, CellKind::text, CellKind::json_token, CellKind::json_string) : 0;
    const bool doubles_quotes = is_plain && options.escape == options.quote;
    std::size_t wanted = padding;
    std::uint64_t valid = 0;
    for (std::size_t i = size; i-- > 0;) {
      const Cell cell = cell_at(i);
      wanted += cell.end - cell.begin;
      valid = 2 * valid + (cell.begin != cell.end ? 1 : 0);
    }

    std::int32_t* const offsets = out.offsets.extend(size);
    char* to = out.values.room(wanted);
    const char* base = out.values.data();
    for (std::size_t i = 0; i < size; ++i) {
      const Cell cell = cell_at(i);
      if ((bits_of(cell.kind) & plain_kinds) != 0) {
        const std::uint32_t quotes = cell.kind == CellKind::json_string ? 1 : 0;
        const char* const from = text + cell.begin + quotes;
        const std::size_t length = cell.end - cell.begin - 2 * quotes;
        std::memcpy(to, from, short_text);
        if (length > short_text) std::memcpy(to, from, length);
        to += length;
      } else if (cell.kind == CellKind::csv_quoted && doubles_quotes) {
        to = window.kernels->copy_unquoted(text + cell.begin + 1, cell.end - cell.begin - 2, options.quote, to);
      } else {
        out.values.truncate(static_cast<std::size_t>(to - base));
        if (!append_text(cell, selection[first + i], out.values)) valid &= ~(std::uint64_t{1} << i);
        to = out.values.room(cell.is_nested() ? wanted : 0);
        base = out.values.data();
      }
      offsets[i] = static_cast<std::int32_t>(to - base);
    }
    out.values.truncate(static_cast<std::size_t>(to - base));
    out.validity.append(valid, size);
  }

  /// The general path for a STRING. Returns false for a null. Decoding never makes a scalar longer, so the room that
  /// `fill_texts` took is still enough after one; only a nested value can use it up.
  bool append_text(Cell cell, const Run& run, Buffer<char>& out) {
    if (cell.is_nested()) {
      nested_text_.clear();
      values_.append_nested_text(nested_text_, run);
    }
    const std::string_view text = cell.is_nested() ? nested_text_ : values_.text(cell);
    if (!cell.is_nested() && values_.token(text, cell.kind, *classifier_).is_null) {
      values_.null_markers += cell.begin != cell.end ? 1U : 0U;
      return false;
    }
    out.append(text.data(), text.size());
    return true;
  }

  BatchValues& values_;
  Classifier* classifier_ = nullptr;  ///< Of the column that is being filled.
  bool has_lanes_ = false;
  Buffer<Cell> gathered_;
  StripNumbers numbers_{};
  std::vector<std::uint32_t> misfits_;
  std::string nested_text_;
};

}}}  // namespace widen
