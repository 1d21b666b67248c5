// Columns of numbers such as `1.250`, whose point may as well group thousands.
#pragma once

#include <algorithm>
#include <string>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/infer/choice.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether its spelling is a custom. That of a number of JSON or of a workbook is none.
inline bool is_spelled_fraction(const Fact& fact) {
  return fact.shape.kind == Kind::fraction && fact.shape.syntax != Syntax::json;
}

inline bool has_spelled_fractions(const Node& column) {
  return std::any_of(column.facts.begin(), column.facts.end(), is_spelled_fraction);
}

/// Tells whether the column has fractions, and each could also be a whole number such as 1.250.
inline bool has_only_groups(const Node& column) {
  // Of a short fraction the digits and the scale are facts of their own.
  const auto is_no_group = [](const Fact& fact) {
    const Shape& shape = fact.shape;
    const bool is_group = shape.scale == 3 || (shape.scale == 0 && shape.digits >= 1 && shape.digits <= 3);
    return is_spelled_fraction(fact) && !(shape.is_short_fraction() && is_group);
  };
  return has_spelled_fractions(column) && std::none_of(column.facts.begin(), column.facts.end(), is_no_group);
}

/// A whole number such as 1500 shows that its column does not group thousands.
inline bool has_ungrouped_thousands(const Node& column) {
  return std::any_of(column.facts.begin(), column.facts.end(), [](const Fact& fact) {
    return fact.shape.kind == Kind::integer && fact.shape.digits > 3 && fact.shape.syntax != Syntax::json;
  });
}

/// Tells whether the files look like those of a place where a point groups thousands.
inline bool suggests_grouping_points(const LayoutClues& layout) {
  return layout.has(Sign::decimal_commas) || (layout.has(Sign::semicolons) && !layout.has(Sign::decimal_points));
}

/// `--auto` takes no reading, so in such files it keeps such a column's text. `name` is dotted.
inline bool keeps_groups_as_text(const Node& column, const std::string& name, const LayoutClues& layout,
                                 const Options& options) {
  if (preset_of(options) != Preset::automatic || !suggests_grouping_points(layout)) return false;
  const Recipe* const own = options_of_column(options, name);
  const bool is_told = options.decimal_separator.is_chosen() || !options.thousands_separator.empty() ||
                       !values_of(own, "decimalSeparator").empty() || !values_of(own, "thousandsSeparator").empty();
  return !is_told && has_only_groups(column) && !has_ungrouped_thousands(column);
}

}}}  // namespace widen
