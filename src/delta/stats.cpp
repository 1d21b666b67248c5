#include "delta/stats.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

ColumnStats::ColumnStats(std::string name, Scalar type, const std::vector<Field>& fields, std::uint64_t& leaves)
    : name_(std::move(name)), type_(type) {
  if (type.id != TypeId::structure) --leaves;
  for (std::size_t i = 0; i < fields.size() && leaves != 0 && type.id == TypeId::structure; ++i)
    parts_.emplace_back(fields[i].name, fields[i].type.scalar, fields[i].type.fields, leaves);
}

void ColumnStats::add(const Array& column) {
  bounds_.add(column);
  for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].add(column.children[i]);
}

std::string ColumnStats::json() const {
  const auto bounds = [is_whole = has_all_bounds(), this](bool is_most) {
    return is_whole ? json_of([is_most](const ColumnStats& leaf) { return leaf.bound(is_most); }) : "";
  };
  return json_object(
      {{"numRecords", std::to_string(bounds_.rows)},
       {"minValues", bounds(false)},
       {"maxValues", bounds(true)},
       {"nullCount", json_of([](const ColumnStats& leaf) { return std::to_string(leaf.bounds_.nulls); })}});
}

bool ColumnStats::has_all_bounds() const {
  const bool has_own = !(bounds_.units || bounds_.floats || bounds_.texts || bounds_.has_nan) ||
                       !(bound(false).empty() || bound(true).empty());
  return has_own &&
         std::all_of(parts_.begin(), parts_.end(), [](const ColumnStats& part) { return part.has_all_bounds(); });
}

std::string ColumnStats::bound(bool is_most) const {
  std::string out;
  if (const auto& texts = bounds_.texts) return text_bound(is_most ? texts->second : texts->first, is_most);
  if (const auto& units = bounds_.units) {
    if (type_ == boolean) return (is_most ? units->second : units->first) != 0 ? "true" : "false";
    if (is_temporal(type_)) return date_time_bound(is_most ? units->second : units->first, is_most);
    append_decimal(out, is_most ? units->second : units->first, type_.scale);
  }
  const auto& floats = bounds_.floats;
  if (floats && !bounds_.has_nan && std::isfinite(floats->first) && std::isfinite(floats->second))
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
