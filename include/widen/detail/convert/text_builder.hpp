// Fills a STRING or BINARY column, a strip of cells at a time. A kernel copies the runs of plain texts, and the general
// path takes the cells between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/columns/array.hpp"
#include "widen/detail/convert/render.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/values/strip_reading.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TextBuilder {
 public:
  explicit TextBuilder(BatchValues& values) : values_(values) {}

  WIDEN_NOINLINE void fill(const CellSelection& selection, const SelectedCells& cells, std::size_t first,
                           std::size_t size, const Classifier& classifier, bool has_lane, Array& out) {
    const Ranges ranges = cells.ranges.from(first);
    const Syntax syntax = values_.batch().syntax();
    has_lane = has_lane && !spells_numbers(classifier);
    if (has_lane && cells.list == nullptr && doubles_quotes() && !classifier.has_null_values(syntax) &&
        copy_indexed(*cells.column, first, ranges, size, out))
      return;
    std::size_t wanted = padding;
    std::uint64_t valid = 0;
    for (std::size_t i = size; i-- > 0;) {
      const std::size_t length = ranges[i].size();
      wanted += length;
      valid = 2 * valid + (length != 0 ? 1 : 0);
    }
    TextQuoting quoting{valid, classifier.quote(syntax), syntax == Syntax::json};
    std::uint64_t others = !has_lane               ? low_bits(size)
                           : cells.list != nullptr ? sort_listed(cells.list + first, size, quoting)
                                                   : sort_indexed(ranges, size, quoting);
    if (others == 0 && cells.column != nullptr) tell_profiler(*cells.column, first, size, valid);
    if (classifier.has_null_values(syntax)) others |= classifier.possible_nulls(ranges, size, syntax) & valid;

    std::int32_t* const ends = out.offsets.extend(size);
    for (std::size_t at = 0; at < size; others &= others - 1) {
      const std::size_t next = others == 0 ? size : lowest_bit(others);
      if (next != at) copy(ranges, at, next, quoting, wanted, out.values, ends);
      if (next == size) break;
      if (!append_text(cells[first + next], selection[first + next], classifier, out.values))
        valid &= ~(std::uint64_t{1} << next);
      ends[next] = static_cast<std::int32_t>(out.values.size());
      at = next + 1;
    }
    out.validity.append(valid, size);
  }

 private:
  /// A workbook's number has no spelling. As a text it gets the column's, by which a retype would read it again.
  bool spells_numbers(const Classifier& classifier) const {
    return classifier.spellings().point == ',' && BatchInternals::clues(values_.batch()).has(Sign::workbook);
  }

  bool doubles_quotes() const { return values_.options.escape == values_.options.quote; }

  void tell_profiler(const Column& column, std::size_t first, std::size_t size, std::uint64_t filled) const {
    Observation& observation = BatchInternals::observation(column);
    if (observation.observer != nullptr && observation.cells == first &&
        observation.observer->count_scalars(values_.batch(), size, low_bits(size) & ~filled))
      observation.cells += size;
  }

  /// Copies cells of regular CSV without adding up their sizes first. It gives false unless the column has room for the
  /// whole of their rows, as it mostly has.
  bool copy_indexed(const Column& column, std::size_t first, const Ranges& ranges, std::size_t size, Array& out) const {
    const std::size_t span = ranges.end(size - 1) - ranges.begin(0) + padding;
    if (out.values.capacity() - out.values.size() < span) return false;
    const char quote = values_.options.quote;
    const std::uint64_t filled =
        copy(ranges, 0, size, {quote == '\0' ? 0 : UINT64_MAX, quote}, span, out.values, out.offsets.extend(size));
    out.validity.append(filled, size);
    tell_profiler(column, first, size, filled);
    return true;
  }

  // These two tell the kernel which cells may be in quotes, and return those that it cannot decode.

  std::uint64_t sort_listed(const Cell* list, std::size_t size, TextQuoting& quoting) const {
    const std::uint32_t bare = bits_of(CellKind::null, CellKind::text, CellKind::json_token);
    const std::uint32_t quoted = quoting.is_json ? bits_of(CellKind::json_string, CellKind::json_escaped)
                                 : doubles_quotes() && quoting.quote != '\0' ? bits_of(CellKind::csv_quoted)
                                                                             : 0;
    std::uint32_t kinds = 0;
    for (std::size_t i = 0; i < size; ++i) kinds |= bits_of(list[i].kind);
    const auto cells_of = [&](std::uint32_t wanted) {
      std::uint64_t found = 0;
      for (std::size_t i = (kinds & wanted) == 0 ? 0 : size; i-- > 0;)
        found = 2 * found + ((bits_of(list[i].kind) & wanted) != 0 ? 1 : 0);
      return found;
    };
    if ((kinds & ~(quoted | bits_of(CellKind::null))) != 0) quoting.candidates = cells_of(quoted);
    return cells_of(~(bare | quoted));
  }

  std::uint64_t sort_indexed(const Ranges& ranges, std::size_t size, TextQuoting& quoting) const {
    if (quoting.quote == '\0') quoting.candidates = 0;
    std::uint64_t others = 0;
    for (std::size_t i = 0; i < size && !doubles_quotes(); ++i)
      others |= std::uint64_t{ranges.text[ranges.begin(i)] == quoting.quote} << i;
    return others;
  }

  /// Decoding never makes a text longer, so `wanted` bytes are enough.
  std::uint64_t copy(const Ranges& ranges, std::size_t from, std::size_t to, TextQuoting quoting, std::size_t wanted,
                     Buffer<char>& texts, std::int32_t* ends) const {
    texts.room(wanted);
    quoting.candidates >>= from;
    const std::uint64_t filled = values_.batch().window.kernels->copy_texts(ranges.from(from), to - from, quoting,
                                                                            texts.data(), texts.size(), ends + from);
    // The ends wrap around in a column of over 4 GiB, which is refused later.
    texts.advance(static_cast<std::uint32_t>(ends[to - 1]) - static_cast<std::uint32_t>(texts.size()));
    return filled;
  }

  /// The general path. Returns false for a null.
  bool append_text(Cell cell, const Run& run, const Classifier& classifier, Buffer<char>& out) {
    if (cell.is_nested()) {
      nested_text_.clear();
      values_.append_nested_text(nested_text_, run);
    }
    const std::string_view text = cell.is_nested() ? nested_text_ : values_.text(cell);
    if (!cell.is_nested() && values_.token(text, cell.kind, classifier).is_null) {
      values_.null_markers += cell.begin != cell.end ? 1U : 0U;
      return false;
    }
    out.append(text.data(), text.size());
    if (cell.kind == CellKind::json_token && spells_numbers(classifier))
      std::replace(out.end() - text.size(), out.end(), '.', ',');
    return true;
  }

  BatchValues& values_;
  std::string nested_text_;
};

}}}  // namespace widen
