// The statistics of a data file, by which readers skip it. A bound is never wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/columns/bounds.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class ColumnStats {
 public:
  /// Takes the first `leaves` columns that are no structs.
  ColumnStats(std::string name, Scalar type, const std::vector<Field>& fields, std::uint64_t& leaves);

  void add(const Array& column);

  /// Gives the statistics of the rows as a whole. deltalake takes a missing bound beside others for null, and skips the
  /// file under every filter on that column. So if one column has values that JSON cannot bound, such as NaN, no column
  /// gets bounds.
  std::string json() const;

 private:
  static constexpr std::size_t longest_text = 32;

  template <class Print>
  std::string json_of(Print print) const {
    if (type_.id != TypeId::structure) return print(*this);
    std::vector<std::pair<std::string, std::string>> members;
    members.reserve(parts_.size());
    for (const ColumnStats& part : parts_) members.emplace_back(part.name_, part.json_of(print));
    return json_object(members);
  }

  bool has_all_bounds() const;

  /// The result is empty if there is none.
  std::string bound(bool is_most) const;

  static std::string text_bound(const std::string& text, bool is_most);

  /// Readers expect milliseconds, so a time is rounded outwards, but never into the year 10000.
  std::string date_time_bound(Int128 units, bool is_most) const;

  std::string name_;
  Scalar type_;
  std::vector<ColumnStats> parts_;
  Bounds bounds_{longest_text + 8};  ///< It has some bytes more than are ever shown, so that a cut is still seen.
};

}}}  // namespace widen
