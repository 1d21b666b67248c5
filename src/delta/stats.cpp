#include "delta/stats.hpp"

#include <tuple>

#include "io/text_head.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

ColumnStats::ColumnStats(std::string name, Scalar type, const std::vector<Field>& fields, std::uint64_t& leaves)
    : name_(std::move(name)), type_(type) {
  if (type.id != TypeId::structure) --leaves;
  for (std::size_t i = 0; i < fields.size() && leaves != 0 && type.id == TypeId::structure; ++i)
    parts_.emplace_back(fields[i].name, fields[i].type.scalar, fields[i].type.fields, leaves);
}

void ColumnStats::add(const Array& column) {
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

std::string ColumnStats::json() const {
  const auto bounds = [is_whole = has_all_bounds(), this](bool is_most) {
    return is_whole ? json_of([is_most](const ColumnStats& leaf) { return leaf.bound(is_most); }) : "";
  };
  return json_object({{"numRecords", std::to_string(rows_)},
                      {"minValues", bounds(false)},
                      {"maxValues", bounds(true)},
                      {"nullCount", json_of([](const ColumnStats& leaf) { return std::to_string(leaf.nulls_); })}});
}

void ColumnStats::add_truths(const Array& column) {
  bool has_false = false;
  bool has_true = false;
  for (std::size_t row = 0; row < column.size() && !(has_false && has_true); ++row) {
    if (!column.validity[row]) continue;
    has_true = has_true || column.truths[row];
    has_false = has_false || !column.truths[row];
  }
  widen_bounds<Int128>(has_false ? 0 : 1, has_true ? 1 : 0);
}

void ColumnStats::add_texts(const Array& column) {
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

bool ColumnStats::has_all_bounds() const {
  const bool has_own =
      std::holds_alternative<std::monostate>(bounds_) || !(bound(false).empty() || bound(true).empty());
  return has_own &&
         std::all_of(parts_.begin(), parts_.end(), [](const ColumnStats& part) { return part.has_all_bounds(); });
}

std::string ColumnStats::bound(bool is_most) const {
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

std::string ColumnStats::text_bound(const std::string& text, bool is_most) {
  const std::string kept(utf8_prefix(text, longest_text));
  if (!is_most || kept.size() == text.size()) return json_string(kept);
  const std::string highest = "\U0010FFFF";
  return text.compare(kept.size(), highest.size(), highest) == 0 ? "" : json_string(kept + highest);
}

std::string ColumnStats::date_time_bound(Int128 units, bool is_most) const {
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

}}}  // namespace widen
