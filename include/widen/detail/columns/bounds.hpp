// The nulls and the least and the greatest value of a column.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "widen/detail/columns/array.hpp"
#include "widen/detail/columns/text_head.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Calls `visit` with a zero of the type in which a column of numbers, dates or times stores its values.
template <class Visit>
void with_stored_type(TypeId id, Visit visit) {
  if (id == TypeId::float32) return visit(float{});
  if (id == TypeId::float64) return visit(double{});
  const std::size_t width = value_width(id);
  if (width == 1) visit(std::int8_t{});
  if (width == 2) visit(std::int16_t{});
  if (width == 4) visit(std::int32_t{});
  if (width == 8) visit(std::int64_t{});
  if (width == 16) visit(Int128{});
}

/// Only the member for the column's type is ever set, and none while it has only nulls.
struct Bounds {
  template <class T>
  using Pair = std::optional<std::pair<T, T>>;

  std::size_t longest_text = SIZE_MAX;  ///< A text is cut behind so many bytes.
  std::uint64_t rows = 0;
  std::uint64_t nulls = 0;
  bool has_nan = false;
  Pair<Int128> units{};  ///< These are of integers, decimals, dates and times, and 0 or 1 for a truth value.
  Pair<double> floats{};
  Pair<std::string> texts{};

  /// Without `may_extend` it only counts the rows.
  void add(const Array& column, bool may_extend = true) {
    const std::size_t own_nulls = column.validity.count_zeros();
    rows += column.size();
    nulls += own_nulls;
    if (own_nulls == column.size() || !may_extend) return;
    if (column.id == TypeId::string) return add_texts(column);
    if (column.id == TypeId::boolean) return add_truths(column);
    with_stored_type(column.id, [&]<class Stored>(Stored) { add_numbers<Stored>(column, own_nulls != 0); });
  }

  void merge(const Bounds& other) {
    rows += other.rows;
    nulls += other.nulls;
    has_nan = has_nan || other.has_nan;
    if (other.units) extend(units, other.units->first, other.units->second);
    if (other.floats) extend(floats, other.floats->first, other.floats->second);
    if (other.texts) extend(texts, other.texts->first, other.texts->second);
  }

 private:
  template <class T, class Given>
  static void extend(Pair<T>& known, const Given& least, const Given& most) {
    if (!known) known.emplace(least, most);
    if (least < known->first) known->first = T(least);
    if (most > known->second) known->second = T(most);
  }

  template <class Stored>
  void add_numbers(const Array& column, bool has_nulls) {
    std::size_t row = 0;
    while (!column.validity[row]) ++row;
    if constexpr (std::is_floating_point_v<Stored>) {
      for (; row < column.size() && (!column.validity[row] || std::isnan(column.at<Stored>(row))); ++row)
        has_nan = true;
      if (row == column.size()) return;
    }
    auto least = column.at<Stored>(row);
    Stored most = least;
    bool is_any_nan = false;
    for (; row < column.size(); ++row) {
      const Stored value = !has_nulls || column.validity[row] ? column.at<Stored>(row) : least;
      least = std::min(least, value);
      most = std::max(most, value);
      if constexpr (std::is_floating_point_v<Stored>) is_any_nan |= std::isnan(value);
    }
    has_nan = has_nan || is_any_nan;
    if constexpr (std::is_floating_point_v<Stored>) {
      extend(floats, double{least}, double{most});
    } else {
      extend(units, Int128{least}, Int128{most});
    }
  }

  void add_truths(const Array& column) {
    bool has_false = false;
    bool has_true = false;
    for (std::size_t row = 0; row < column.size() && !(has_false && has_true); ++row) {
      if (!column.validity[row]) continue;
      has_true = has_true || column.truths[row];
      has_false = has_false || !column.truths[row];
    }
    extend(units, Int128{has_false ? 0 : 1}, Int128{has_true ? 1 : 0});
  }

  void add_texts(const Array& column) {
    std::size_t row = 0;
    while (!column.validity[row]) ++row;
    std::string_view least = column.text(row);
    std::string_view most = least;
    UInt128 least_head = head_of(least, column);
    UInt128 most_head = least_head;
    for (; row < column.size(); ++row) {
      const std::string_view text = column.text(row);
      const UInt128 head = head_of(text, column);
      // A text that is equal to a bound, as many are in a column of few values, must not cost a wrong guess.
      const bool is_long = text.size() >= sizeof head;
      const bool is_inside = (head >= least_head + is_long) & (head + is_long <= most_head);
      if (is_inside | !column.validity[row]) continue;
      if (head < least_head || (head == least_head && text < least)) std::tie(least, least_head) = std::tie(text, head);
      if (head > most_head || (head == most_head && text > most)) std::tie(most, most_head) = std::tie(text, head);
    }
    extend(texts, least.substr(0, longest_text), most.substr(0, longest_text));
  }
};

}}}  // namespace widen
