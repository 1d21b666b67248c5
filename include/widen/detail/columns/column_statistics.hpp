// What `Statistics` gathers of one column, and of those that are nested in it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "widen/detail/columns/bounds.hpp"
#include "widen/detail/columns/histogram.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/value_counts.hpp"
#include "widen/detail/types/names.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Adds up without the errors of rounding, and so to the same result in any order.
class Sum {
 public:
  WIDEN_INLINE void add(Int128 units) {
    low_ += static_cast<std::uint64_t>(units);
    high_ += static_cast<std::int64_t>(units >> 64U);
  }

  WIDEN_INLINE void add(double number) {
    const double total = floating_ + number;
    const double taken = total - floating_;
    lost_ += (floating_ - (total - taken)) + (number - taken);
    floating_ = total;
  }

  void merge(const Sum& other) {
    low_ += other.low_;
    high_ += other.high_;
    add(other.floating_);
    lost_ += other.lost_;
  }

  long double total() const {
    const Int128 high = high_ + static_cast<Int128>(low_ >> 64U);
    return std::ldexp(static_cast<long double>(high), 64) + static_cast<long double>(static_cast<std::uint64_t>(low_)) +
           floating_ + (std::isfinite(floating_) ? lost_ : 0);
  }

 private:
  UInt128 low_ = 0;
  Int128 high_ = 0;
  double floating_ = 0;
  double lost_ = 0;
};

class ColumnStatistics {
 public:
  /// Gives the columns of the rows that `describe` appends.
  static std::vector<Field> description() {
    const Type counted = Type::structure({{"value", string}, {"count", int64}});
    return {{"column", string},
            {"type", string},
            {"nulls", int64},
            {"distinct", int64},
            {"min", string},
            {"max", string},
            {"mean", float64},
            {"commonest", Type::array(counted)},
            {"histogram", Type::array(int64)},
            {"values", int64},
            {"exact", boolean}};
  }

  ColumnStatistics(const Field& field, std::size_t most_exact) : name_(field.name), type_(field.type.scalar) {
    for (const Field& part : field.type.fields) parts_.emplace_back(part, most_exact);
    if (!field.type.is_nested()) counts_.emplace(type_.id, most_exact);
  }

  void add(const Array& column) {
    bounds_.add(column, counts_ && counts_->add(column));
    for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].add(column.children[i]);
    if (!counts_ || column.validity.count_zeros() == column.size()) return;
    with_stored_type(type_.id, [&]<class Stored>(Stored) { add_numbers<Stored>(column); });
  }

  void merge(const ColumnStatistics& other) {
    bounds_.merge(other.bounds_);
    sum_.merge(other.sum_);
    if (other.histogram_) (histogram_ ? *histogram_ : histogram_.emplace()).merge(*other.histogram_);
    if (counts_) counts_->merge(*other.counts_);
    for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].merge(other.parts_[i]);
  }

  /// Appends its own row, and then those of its parts.
  void describe(Path path, Array& rows) const {
    path.push_back(name_);
    const std::uint64_t values = bounds_.rows - bounds_.nulls;
    std::vector<Array>& out = rows.children;
    rows.validity.append_ones(1);
    out[0].append_text(path_text(path));
    out[1].append_text(std::string(type_name(type_.id).ddl) + decimal_suffix(type_));
    out[2].append_value(bounds_.nulls);
    counts_ ? out[3].append_value(std::min(counts_->distinct(), values)) : out[3].append_nulls(1);
    append_bound(out[4], false);
    append_bound(out[5], true);
    is_number(type_) && values != 0 ? out[6].append_value(mean(values)) : out[6].append_nulls(1);
    counts_ ? append_commonest(out[7]) : out[7].append_nulls(1);
    histogram_ ? append_histogram(out[8]) : out[8].append_nulls(1);
    out[9].append_value(values);
    out[10].append_truth(!counts_ || counts_->is_exact());
    for (const ColumnStatistics& part : parts_) part.describe(path, rows);
  }

 private:
  static constexpr std::size_t most_commonest = 5;
  static constexpr std::size_t most_bars = 10;

  template <class Stored>
  WIDEN_NOINLINE void add_numbers(const Array& column) {
    Histogram& histogram = histogram_ ? *histogram_ : histogram_.emplace();
    Sum sum = sum_;
    const auto add_each = [&](auto add_one) {
      const char* const values = column.values.data();
      for (std::size_t first = 0, size = column.size(); first < size; first += 64) {
        for (std::uint64_t left = column.validity.word(first / 64); left != 0; left &= left - 1)
          add_one(load<Stored>(values + (first + lowest_bit(left)) * sizeof(Stored)));
      }
    };
    if constexpr (std::is_floating_point_v<Stored>) {
      add_each([&](double number) {
        sum.add(number);
        if (!std::isfinite(number)) return;
        histogram.cover(number, number);
        histogram.add(number);
      });
    } else {
      const auto [least, most] = *bounds_.units;
      histogram.cover(static_cast<double>(least), static_cast<double>(most));
      const bool is_narrow = least >= INT64_MIN && most <= INT64_MAX;
      add_each([&](Int128 units) {
        sum.add(units);
        histogram.add(is_narrow ? static_cast<double>(static_cast<std::int64_t>(units)) : static_cast<double>(units));
      });
    }
    sum_ = sum;
  }

  double mean(std::uint64_t values) const {
    return static_cast<double>(sum_.total() / static_cast<long double>(values) / std::pow(10.0L, type_.scale));
  }

  void append_bound(Array& out, bool is_most) const {
    const auto chosen = [is_most](const auto& pair) { return is_most ? pair->second : pair->first; };
    Array one(type_.id, {});
    if (bounds_.texts) one.append_text(chosen(bounds_.texts));
    if (bounds_.units)
      type_ == boolean ? one.append_truth(chosen(bounds_.units) != 0) : one.append_units(chosen(bounds_.units));
    if (bounds_.floats)
      type_ == float32 ? one.append_value(static_cast<float>(chosen(bounds_.floats)))
                       : one.append_value(chosen(bounds_.floats));
    one.size() == 0 ? out.append_nulls(1) : out.append_text(JsonPrinter(type_, {}, one).text(0));
  }

  /// Among many values, one that was seen once is not worth naming.
  void append_commonest(Array& out) const {
    const JsonPrinter printer(type_, {}, counts_->values());
    Array& items = out.children[0];
    for (const std::size_t value : counts_->commonest(most_commonest)) {
      if (counts_->count(value) == 1 && counts_->distinct() > most_commonest) break;
      items.validity.append_ones(1);
      items.children[0].append_text(printer.text(value));
      items.children[1].append_value(counts_->count(value));
    }
    out.end_list();
  }

  void append_histogram(Array& out) const {
    for (const std::uint64_t bar : histogram_->bars(most_bars, bounds_.units ? 1 : 0))
      out.children[0].append_value(bar);
    out.end_list();
  }

  std::string name_;
  Scalar type_;
  Bounds bounds_;
  Sum sum_;
  std::optional<Histogram> histogram_;
  std::optional<ValueCounts> counts_;  ///< A nested column has none.
  std::vector<ColumnStatistics> parts_;
};

}}}  // namespace widen
