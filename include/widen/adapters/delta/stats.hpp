// The statistics of a data file, by which readers skip it. A bound is never wrong.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/columns/json_printer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class ColumnStats {
 public:
  /// Takes the first `leaves` columns that are no structs.
  ColumnStats(std::string name, Scalar type, const std::vector<Field>& fields, std::uint64_t& leaves)
      : name_(std::move(name)), type_(type) {
    if (type.id != TypeId::structure) --leaves;
    for (std::size_t i = 0; i < fields.size() && leaves != 0 && type.id == TypeId::structure; ++i)
      parts_.emplace_back(fields[i].name, fields[i].type.scalar, fields[i].type.fields, leaves);
  }

  void add(const Array& column) {
    rows_ += column.size();
    const std::size_t nulls = column.validity.count_zeros();
    nulls_ += nulls;
    for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].add(column.children[i]);
    if (nulls == column.size()) return;
    if (type_ == string) return add_texts(column);
    if (type_ == boolean) return add_truths(column);
    if (type_ == float32) return add_numbers<float, double>(column, nulls != 0);
    if (type_ == float64) return add_numbers<double, double>(column, nulls != 0);
    const std::size_t width = value_width(type_.id);
    if (width == 1) add_numbers<std::int8_t, Int128>(column, nulls != 0);
    if (width == 2) add_numbers<std::int16_t, Int128>(column, nulls != 0);
    if (width == 4) add_numbers<std::int32_t, Int128>(column, nulls != 0);
    if (width == 8) add_numbers<std::int64_t, Int128>(column, nulls != 0);
    if (width == 16) add_numbers<Int128, Int128>(column, nulls != 0);
  }

  /// Of the rows as a whole. deltalake takes a missing bound beside others for null, and skips the file under every
  /// filter on that column. So if one column has values that JSON cannot bound, such as NaN, no column gets bounds.
  std::string json() const {
    const auto bounds = [is_whole = has_all_bounds(), this](bool is_most) {
      return is_whole ? json_of([is_most](const ColumnStats& leaf) { return leaf.bound(is_most); }) : "";
    };
    return json_object({{"numRecords", std::to_string(rows_)},
                        {"minValues", bounds(false)},
                        {"maxValues", bounds(true)},
                        {"nullCount", json_of([](const ColumnStats& leaf) { return std::to_string(leaf.nulls_); })}});
  }

 private:
  static constexpr std::size_t longest_text = 32;

  template <class T>
  void widen_bounds(T least, T most) {
    if (const auto* const known = std::get_if<std::pair<T, T>>(&bounds_)) {
      least = std::min(least, known->first);
      most = std::max(most, known->second);
    }
    bounds_ = std::pair(std::move(least), std::move(most));
  }

  template <class Stored, class Kept>
  void add_numbers(const Array& column, bool has_nulls) {
    std::size_t row = 0;
    while (!column.validity[row]) ++row;
    auto least = column.at<Stored>(row);
    Stored most = least;
    bool has_nan = false;
    for (; row < column.size(); ++row) {
      const Stored value = !has_nulls || column.validity[row] ? column.at<Stored>(row) : least;
      least = std::min(least, value);
      most = std::max(most, value);
      if constexpr (std::is_floating_point_v<Stored>) has_nan |= std::isnan(value);
    }
    has_nan_ = has_nan_ || has_nan;
    widen_bounds<Kept>(least, most);
  }

  void add_truths(const Array& column) {
    bool has_false = false;
    bool has_true = false;
    for (std::size_t row = 0; row < column.size() && !(has_false && has_true); ++row) {
      if (!column.validity[row]) continue;
      has_true = has_true || column.truths[row];
      has_false = has_false || !column.truths[row];
    }
    widen_bounds<Int128>(has_false ? 0 : 1, has_true ? 1 : 0);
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
    // Some bytes more than are ever shown, so that a cut is still seen.
    widen_bounds(std::string(least.substr(0, longest_text + 8)), std::string(most.substr(0, longest_text + 8)));
  }

  /// The first 15 bytes and then the size, up to 16, as a number. That orders most texts without a call of memcmp.
  WIDEN_INLINE static UInt128 head_of(std::string_view text, const Array& column) {
    static constexpr std::array<std::uint64_t, 4> ones_then_zeros{UINT64_MAX, UINT64_MAX, 0, 0};
    const std::size_t size = std::min(text.size(), sizeof(UInt128));
    UInt128 bytes = 0;
    if (column.values.end() - text.data() >= 16) {
      bytes = load<UInt128>(text.data()) & load<UInt128>(reinterpret_cast<const char*>(&ones_then_zeros[2]) - size);
    } else if (size != 0) {
      std::array<char, sizeof bytes> last{};
      bytes = load<UInt128>(std::memcpy(last.data(), text.data(), size));
    }
    return UInt128{__builtin_bswap64(static_cast<std::uint64_t>(bytes))} << 64U |
           (__builtin_bswap64(static_cast<std::uint64_t>(bytes >> 64U)) & ~std::uint64_t{0xFF}) | size;
  }

  template <class Print>
  std::string json_of(Print print) const {
    if (type_.id != TypeId::structure) return print(*this);
    std::vector<std::pair<std::string, std::string>> members;
    members.reserve(parts_.size());
    for (const ColumnStats& part : parts_) members.emplace_back(part.name_, part.json_of(print));
    return json_object(members);
  }

  bool has_all_bounds() const {
    const bool has_own =
        std::holds_alternative<std::monostate>(bounds_) || !(bound(false).empty() || bound(true).empty());
    return has_own &&
           std::all_of(parts_.begin(), parts_.end(), [](const ColumnStats& part) { return part.has_all_bounds(); });
  }

  /// Empty if there is none.
  std::string bound(bool is_most) const {
    std::string out;
    if (const auto* const texts = std::get_if<std::pair<std::string, std::string>>(&bounds_))
      return text_bound(is_most ? texts->second : texts->first, is_most);
    if (const auto* const units = std::get_if<std::pair<Int128, Int128>>(&bounds_)) {
      if (type_ == boolean) return (is_most ? units->second : units->first) != 0 ? "true" : "false";
      if (is_temporal(type_)) return date_time_bound(is_most ? units->second : units->first, is_most);
      append_decimal(out, is_most ? units->second : units->first, type_.scale);
    }
    const auto* const floats = std::get_if<std::pair<double, double>>(&bounds_);
    if (floats != nullptr && !has_nan_ && std::isfinite(floats->first) && std::isfinite(floats->second))
      append_floating(out, is_most ? floats->second : floats->first);
    return out;
  }

  static std::string text_bound(const std::string& text, bool is_most) {
    const std::string kept(utf8_prefix(text, longest_text));
    if (!is_most || kept.size() == text.size()) return json_string(kept);
    const std::string highest = "\U0010FFFF";
    return text.compare(kept.size(), highest.size(), highest) == 0 ? "" : json_string(kept + highest);
  }

  /// Readers expect milliseconds, so a time is rounded outwards, but never into the year 10000.
  std::string date_time_bound(Int128 units, bool is_most) const {
    constexpr Int128 year_1 = Int128{-719'162} * micros_per_day;
    constexpr Int128 year_10000 = Int128{2'932'897} * micros_per_day;
    const Int128 exact = type_ == date ? units * micros_per_day : units;
    if (exact < year_1 || exact >= year_10000) return "";
    Int128 micros = exact + (is_most ? 999 : 0);
    micros -= (micros % 1000 + 1000) % 1000;
    std::string text;
    append_timestamp(text, static_cast<std::int64_t>(micros == year_10000 ? exact : micros));
    text.resize(type_ == date ? 10 : std::min<std::size_t>(text.size(), micros == year_10000 ? 26 : 23));
    return json_string(text + (type_ == timestamp ? "Z" : ""));
  }

  std::string name_;
  Scalar type_;
  std::vector<ColumnStats> parts_;
  std::uint64_t rows_ = 0;
  std::uint64_t nulls_ = 0;
  bool has_nan_ = false;
  std::variant<std::monostate, std::pair<Int128, Int128>, std::pair<double, double>,
               std::pair<std::string, std::string>>
      bounds_;
};

}}}  // namespace widen
