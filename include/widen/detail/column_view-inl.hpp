// The definitions of column_view.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/column_view.hpp"

#include "widen/detail/base/errors.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/detail/types/names.hpp"
#include "widen/detail/values/floating.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

WIDEN_API std::string Decimal::to_string() const {
  std::string text;
  detail::append_decimal(text, units, static_cast<std::size_t>(std::max(scale, 0)));
  return units == 0 ? text : text.append(static_cast<std::size_t>(std::max(-scale, 0)), '0');
}

WIDEN_API double Decimal::to_double() const {
  // Only a scale that no column has can take a number past the range of a double.
  const double beyond = (units < 0 ? -1 : 1) * (scale < 0 ? std::numeric_limits<double>::infinity() : 0.0);
  return detail::rounded<double>(detail::number_of(units, scale, false)).value_or(beyond);
}

WIDEN_API Result<std::optional<double>> ColumnView::get_rounded(std::size_t row) const {
  if (!detail::is_exact_number(type().scalar)) {
    WIDEN_ASSIGN(const bool is_absent, is_null(row));
    // A column that has had only nulls is STRING until its first number comes.
    return is_absent && detail::is_undecided(*field_) ? std::optional<double>() : get<double>(row);
  }
  WIDEN_ASSIGN(const std::optional<Decimal> exact, get<Decimal>(row));
  return exact ? std::optional(exact->to_double()) : std::nullopt;
}

WIDEN_API Result<bool> ColumnView::is_null(std::size_t row) const {
  WIDEN_TRY(check_row(row));
  return !values_->validity[first_ + row];
}

WIDEN_API Result<ColumnView> ColumnView::field(std::string_view name) const {
  if (field_ != nullptr && type().id() != TypeId::structure) return is_not("STRUCT");
  const auto exact =
      std::find_if(parts_.begin(), parts_.end(), [name](const Field& part) { return part.name == name; });
  if (const Field* const part = exact != parts_.end() ? &*exact : detail::find_field(parts_, name))
    return field(static_cast<std::size_t>(part - parts_.data()));
  std::vector<std::string> names;
  for (const Field& part : parts_) names.push_back(part.name);
  return detail::usage_error(errors::field_not_found, "There is no column or field " + detail::cited(name),
                             names.empty() ? "" : "The nearest is " + detail::cited(detail::nearest(name, names)));
}

WIDEN_API Result<ColumnView> ColumnView::field(std::size_t position) const {
  if (field_ != nullptr && type().id() != TypeId::structure) return is_not("STRUCT");
  if (position < parts_.size())
    return ColumnView(&parts_[position], parts_[position].type.fields, values_->children[position], first_, size_);
  return detail::usage_error(errors::field_not_found,
                             "There is no column or field at position " + std::to_string(position),
                             "Give less than " + std::to_string(parts_.size()));
}

WIDEN_API Result<ColumnView> ColumnView::items(std::size_t row) const {
  if (type().id() != TypeId::array && type().id() != TypeId::map) return is_not("ARRAY or MAP");
  return part_of_list(row, parts_.size() - 1);
}

WIDEN_API Result<ColumnView> ColumnView::keys(std::size_t row) const {
  return type().id() == TypeId::map ? part_of_list(row, 0) : is_not("MAP");
}

WIDEN_API Result<ColumnView> ColumnView::part_of_list(std::size_t row, std::size_t part) const {
  WIDEN_TRY(check_row(row));
  const std::size_t begin = values_->offset(first_ + row);
  return ColumnView(&parts_[part], parts_[part].type.fields, values_->children[part], begin,
                    values_->offset(first_ + row + 1) - begin);
}

WIDEN_API Status ColumnView::check_row(std::size_t row) const {
  if (row < size_) return {};
  return detail::usage_error(errors::invalid_array_index,
                             detail::cited(name()) + " has no value at " + std::to_string(row),
                             "Give less than " + std::to_string(size_));
}

WIDEN_API Status ColumnView::check_read(std::size_t row, Scalar wanted) const {
  const Scalar own = type().scalar;
  const bool is_held = widens_to(own, wanted) || (wanted.id == TypeId::decimal && detail::is_exact_number(own)) ||
                       (wanted == string && own == binary);
  if (is_held) return check_row(row);
  Error error = is_not(std::string(detail::type_name(wanted.id).ddl));
  if (detail::is_floating(wanted) && detail::is_number(own))
    error.remedy = "Read it in its own type, or with get_rounded, which may lose digits";
  return error;
}

WIDEN_API Error ColumnView::is_not(const std::string& wanted) const {
  return detail::usage_error(errors::datatype_mismatch,
                             detail::cited(name()) + " is " + to_ddl(type()) + ", and cannot be read as " + wanted,
                             "Read it in its own type, or cast the batch first");
}

WIDEN_API Result<std::optional<std::string>> ColumnView::text(std::size_t row) const {
  WIDEN_TRY(check_row(row));
  if (!values_->validity[first_ + row]) return std::optional<std::string>();
  return std::optional(detail::JsonPrinter(type(), *values_).text(first_ + row));
}

}}  // namespace widen
