// Checked, typed access to the values of a column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Holds an exact number, which is `units` divided by ten to the power of `scale`. So 12.50 is 1250 with the scale 2.
struct Decimal {
  __extension__ __int128 units = 0;
  int scale = 0;

  std::string to_string() const;

  /// Gives the nearest double, which may have lost digits.
  double to_double() const;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

/// Holds a DATE for a visitor, as the days since 1970-01-01.
struct Date {
  std::int32_t days = 0;
};

/// Holds a TIMESTAMP or a TIMESTAMP_NTZ for a visitor, as the microseconds since the start of 1970.
struct Timestamp {
  std::int64_t micros = 0;
  bool is_utc = true;  ///< Otherwise it is a local time, of no known zone.
};

/// Holds a BINARY value for a visitor.
struct Binary {
  std::string_view bytes;
};

class ColumnView;

namespace detail {

/// The rows as one column of structs.
inline ColumnView view_of(const Schema* schema, const Array& rows);

template <class T>
struct AsResult {
  using Type = Result<T>;
};
template <class T>
struct AsResult<Result<T>> {
  using Type = Result<T>;
};

/// This is a Result of what the visitor returns, unless that is a Result already.
template <class Visitor>
using Visited = typename AsResult<std::invoke_result_t<Visitor&, bool>>::Type;

/// The widest column that a C++ type can read.
template <class T>
constexpr Scalar type_read_as() {
  using std::is_same_v;
  if (is_same_v<T, bool>) return boolean;
  if (std::is_integral_v<T> && std::is_signed_v<T>)
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  if (is_same_v<T, float> || is_same_v<T, double>) return is_same_v<T, float> ? float32 : float64;
  if (is_same_v<T, Decimal>) return decimal(max_decimal_precision, 0);
  if (is_same_v<T, std::string_view> || is_same_v<T, std::string>) return string;
  // The time points of <chrono> are known by their members, since that header takes a second to compile.
  if constexpr (requires { typename T::clock; }) {
    constexpr bool is_utc = requires { T::clock::to_time_t(T()); };
    if (is_utc && T::period::num == 86'400 && T::period::den == 1) return date;
    if (T::period::num == 1 && T::period::den == 1'000'000) return is_utc ? timestamp : timestamp_ntz;
  }
  return void_type;
}

}  // namespace detail

/// Reads some values of one type that belong to a RecordBatch: a column, a field of structs, or the items of one array.
class ColumnView {
 public:
  /// Gives the field's name, which for the items of an array or a map is `element`, `key` or `value`.
  const std::string& name() const { return field_->name; }
  const Type& type() const { return field_->type; }
  std::size_t size() const { return size_; }

  Result<bool> is_null(std::size_t row) const;

  /// Gives a value, or none for a null. It is an error unless T holds every value of the column's type. T may be
  /// `bool`; a signed integer, `float` or `double`, for each type that widens to it; `Decimal`, also for integers;
  /// `std::string_view` or `std::string`, for STRING and BINARY; `std::chrono::sys_days`; and `sys_time` or
  /// `local_time` of microseconds, for TIMESTAMP and TIMESTAMP_NTZ.
  template <class T>
  Result<std::optional<T>> get(std::size_t row) const {
    constexpr Scalar wanted = detail::type_read_as<T>();
    static_assert(wanted != void_type, "no column is read as this type");
    WIDEN_TRY(check_read(row, wanted));
    return values_->validity[first_ + row] ? std::optional<T>(read<T>(first_ + row)) : std::nullopt;
  }

  /// Gives a number of any type as the nearest double, or none for a null. Unlike `get<double>` it goes on working when
  /// the column widens to BIGINT or DECIMAL, and so it may round.
  Result<std::optional<double>> get_rounded(std::size_t row) const;

  /// Calls the visitor with a value, whatever the column's type, and gives what that returns. It gets `std::nullopt`,
  /// `bool`, `std::int64_t`, `double`, `Decimal`, `Date`, `Timestamp`, `std::string_view` or `Binary`. For an array, a
  /// map or a struct it gets a ColumnView that has only this row.
  template <class Visitor>
  detail::Visited<Visitor> visit(std::size_t row, Visitor&& visitor) const {
    WIDEN_TRY(check_row(row));
    if constexpr (std::is_void_v<std::invoke_result_t<Visitor&, bool>>) {
      visit_at(first_ + row, visitor);
      return {};
    } else {
      return visit_at(first_ + row, visitor);
    }
  }

  /// Gives a value of any type as a STRING column would hold it: as JSON, but a scalar without quotes. A null gives
  /// none.
  Result<std::optional<std::string>> text(std::size_t row) const;

  /// Gives one field of every row of a STRUCT. It is null where the struct is.
  Result<ColumnView> field(std::string_view name) const;
  Result<ColumnView> field(std::size_t position) const;

  /// Gives the items of one row of an ARRAY, or the values of one row of a MAP. A null has none.
  Result<ColumnView> items(std::size_t row) const;

  /// Gives the keys of one row of a MAP, in the order of its `items`.
  Result<ColumnView> keys(std::size_t row) const;

 private:
  friend ColumnView detail::view_of(const Schema* schema, const detail::Array& rows);

  ColumnView(const Field* field, std::span<const Field> parts, const detail::Array& values, std::size_t first,
             std::size_t size)
      : field_(field), parts_(parts), values_(&values), first_(first), size_(size) {}

  template <class T>
  T read(std::size_t at) const {
    constexpr Scalar wanted = detail::type_read_as<T>();
    if constexpr (wanted == boolean) {
      return values_->truths[at];
    } else if constexpr (wanted == string) {
      return T(values_->text(at));
    } else if constexpr (wanted.id == TypeId::decimal) {
      return {values_->units(at), type().scalar.scale};
    } else if constexpr (detail::is_temporal(wanted)) {
      const std::int64_t scale = values_->id == TypeId::date && wanted != date ? 86'400'000'000 : 1;
      return T(typename T::duration(static_cast<std::int64_t>(values_->units(at)) * scale));
    } else {
      if (values_->id == TypeId::float32) return static_cast<T>(values_->at<float>(at));
      return values_->id == TypeId::float64 ? static_cast<T>(values_->at<double>(at))
                                            : static_cast<T>(values_->units(at));
    }
  }

  template <class Visitor>
  std::invoke_result_t<Visitor&, bool> visit_at(std::size_t at, Visitor& visitor) const {
    const Scalar own = type().scalar;
    if (!values_->validity[at]) return visitor(std::nullopt);
    if (own == boolean) return visitor(read<bool>(at));
    if (detail::is_integer(own)) return visitor(read<std::int64_t>(at));
    if (detail::is_floating(own)) return visitor(read<double>(at));
    if (own.id == TypeId::decimal) return visitor(read<Decimal>(at));
    if (own == date) return visitor(Date{read<std::int32_t>(at)});
    if (detail::is_temporal(own)) return visitor(Timestamp{read<std::int64_t>(at), own == timestamp});
    if (own == string) return visitor(read<std::string_view>(at));
    if (own == binary) return visitor(Binary{read<std::string_view>(at)});
    return visitor(ColumnView(field_, parts_, *values_, at, 1));
  }

  Status check_row(std::size_t row) const;
  Status check_read(std::size_t row, Scalar wanted) const;
  Error is_not(const std::string& wanted) const;
  Result<ColumnView> part_of_list(std::size_t row, std::size_t part) const;

  const Field* field_;  ///< It is null for the rows of a batch, which users never get as a view.
  std::span<const Field> parts_;
  const detail::Array* values_;
  std::size_t first_;
  std::size_t size_;
};

inline ColumnView detail::view_of(const Schema* schema, const Array& rows) {
  // A batch whose columns were exported has its schema still.
  const bool has_columns = schema != nullptr && rows.children.size() == schema->fields.size();
  return {nullptr, has_columns ? schema->fields : std::span<const Field>(), rows, 0, rows.size()};
}

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/column_view-inl.hpp"
#endif
