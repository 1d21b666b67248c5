// Copies foreign Arrow data in through the C interfaces. Parquet, ORC, the results of queries and users' rows all come
// this way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/columns/arrow_layout.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A decimal of any width as Arrow prints it: with an exponent if it is tiny, or if its scale is negative.
inline std::string decimal_text(std::string_view bytes, int scale) {
  // Two's complement, lowest byte first. It is negated in place, and then divided by ten until nothing is left.
  std::vector<unsigned char> rest(bytes.begin(), bytes.end());
  const bool is_negative = rest.back() >= 0x80;
  unsigned carry = 1;
  for (std::size_t i = 0; is_negative && i < rest.size(); ++i) {
    carry += 0xFFU - rest[i];
    rest[i] = static_cast<unsigned char>(std::exchange(carry, carry >> 8U));
  }
  std::string digits;
  do {
    unsigned remainder = 0;
    for (std::size_t i = rest.size(); i-- > 0; remainder %= 10) {
      remainder = remainder * 256 + rest[i];
      rest[i] = static_cast<unsigned char>(remainder / 10);
    }
    digits.insert(digits.begin(), static_cast<char>('0' + remainder));
  } while (std::any_of(rest.begin(), rest.end(), [](unsigned char byte) { return byte != 0; }));
  if (const std::int64_t exponent = std::ssize(digits) - 1 - scale; scale < 0 || exponent < -6) {
    digits.insert(1, digits.size() > 1 ? "." : "").append(exponent < 0 ? "E" : "E+").append(std::to_string(exponent));
  } else if (scale > 0) {
    digits.insert(0, static_cast<std::size_t>(std::max<std::int64_t>(-exponent, 0)), '0');
    digits.insert(digits.size() - static_cast<std::size_t>(scale), ".");
  }
  return is_negative ? "-" + digits : digits;
}

/// A sign, five bits of exponent and ten of fraction.
inline float half_float_value(std::uint16_t bits) {
  const int exponent = bits >> 10U & 31;
  const int fraction = bits & 1023;
  const float special = fraction == 0 ? INFINITY : NAN;
  const float magnitude = exponent == 31 ? special
                                         : std::ldexp(static_cast<float>(fraction + (exponent == 0 ? 0 : 1024)),
                                                      std::max(exponent, 1) - 25);
  return bits >= 0x8000 ? -magnitude : magnitude;
}

/// Copies rows of one Arrow array. Its buffers have no sizes, so only counts, offsets and indexes can be checked.
class ArrowImporter {
 public:
  ArrowImporter(const ArrowLayout& layout, const ArrowArray& array)
      : layout_(layout), array_(array), type_(layout.type.scalar) {}

  /// Checks the structure. It must pass before any row is read.
  Status open() {
    const bool is_dictionary = layout_.form == Form::dictionary;
    if (array_.length < 0 || array_.offset < 0 || array_.n_buffers < least_buffers() ||
        (is_dictionary ? array_.dictionary == nullptr : array_.n_children != std::ssize(layout_.parts)))
      return invalid_arrow("an array does not match its schema");
    parts_.reserve(layout_.parts.size());
    for (std::size_t i = 0; i < layout_.parts.size(); ++i)
      WIDEN_TRY(parts_.emplace_back(layout_.parts[i], is_dictionary ? *array_.dictionary : *array_.children[i]).open());
    return {};
  }

  /// The layout's type, but for the columns that have fallen back to another.
  Type type() const {
    if (layout_.form == Form::dictionary || layout_.form == Form::run_ends) return parts_.back().type();
    Type own = layout_.type;
    own.scalar = type_;
    const std::vector<ArrowImporter>& parts = own.id() == TypeId::map ? parts_[0].parts_ : parts_;
    for (std::size_t i = 0; i < own.fields.size(); ++i) own.fields[i].type = parts[i].type();
    return own;
  }

  /// Tells whether a column has fallen back since the last call, so that what was read has the wrong type.
  bool take_fallback() {
    bool any = std::exchange(has_fallen_back_, false);
    for (ArrowImporter& part : parts_) any = part.take_fallback() || any;
    return any;
  }

  /// Whatever lies below a null is left out, so a field is null wherever its struct is, and a null list is empty.
  Status append(std::int64_t begin, std::int64_t end, Array& out) {
    if (begin < 0 || end < begin || end > array_.length) return invalid_arrow("an offset or an index is out of range");
    const bool has_nulls = array_.null_count != 0 && least_buffers() != 0 && array_.buffers[0] != nullptr;
    const auto last = static_cast<std::size_t>(array_.offset + end);
    for (auto first = static_cast<std::size_t>(array_.offset + begin), next = first; first < last; first = next) {
      const bool is_valid = !has_nulls || bit(0, first);
      next = has_nulls ? first + 1 : last;
      while (next < last && bit(0, next) == is_valid) ++next;
      if (is_valid) {
        WIDEN_TRY(append_valid(first, next, out));
      } else {
        out.append_nulls(next - first);
      }
    }
    return {};
  }

 private:
  using Form = ArrowLayout::Form;

  std::int64_t least_buffers() const {
    const Form form = layout_.form;
    if (form == Form::nulls || form == Form::run_ends) return 0;
    if (form == Form::structure || form == Form::fixed_list) return 1;
    return form == Form::bytes || form == Form::byte_views || form == Form::list_view ? 3 : 2;
  }

  const char* buffer(std::size_t number) const { return static_cast<const char*>(array_.buffers[number]); }
  bool bit(std::size_t number, std::size_t at) const { return (buffer(number)[at / 8] >> (at % 8) & 1) != 0; }
  std::string_view fixed_bytes(std::size_t at) const { return {buffer(1) + at * layout_.width, layout_.width}; }

  /// A value, an offset or an index of the layout's width, of which up to 16 bytes count.
  WIDEN_INLINE Int128 wide_integer(std::size_t at, bool is_signed = true) const {
    const std::size_t width = std::min(layout_.width, sizeof(Int128));
    const char* const bytes = buffer(1) + at * layout_.width;
    if (width == sizeof(Int128)) return load<Int128>(bytes);
    Int128 value = is_signed && !is_ascii(bytes[width - 1]) ? -1 : 0;
    std::memcpy(&value, bytes, width);
    return value;
  }

  WIDEN_INLINE std::int64_t integer(std::size_t at, std::size_t number = 1) const {
    if (layout_.width == 4) return load<std::int32_t>(buffer(number) + 4 * at);
    return layout_.width == 8 ? load<std::int64_t>(buffer(number) + 8 * at)
                              : static_cast<std::int64_t>(wide_integer(at));
  }

  /// The column is read again, in a type that holds every value.
  Status fall_back_to(Scalar type, Array& out) {
    type_ = type;
    has_fallen_back_ = true;
    out.append_nulls(1);
    return {};
  }

  static Error too_large() {
    return input_error(errors::batch_too_large, "A few rows of one column hold more than the 2 GiB that Arrow allows",
                       "Split or leave out the largest values");
  }

  Status append_valid(std::size_t first, std::size_t end, Array& out) {
    if (out.size() + (end - first) > INT32_MAX) return too_large();
    if (layout_.form == Form::structure) {
      for (std::size_t i = 0; i < parts_.size(); ++i)
        WIDEN_TRY(parts_[i].append(static_cast<std::int64_t>(first), static_cast<std::int64_t>(end), out.children[i]));
    } else if (layout_.form == Form::same || (layout_.form == Form::timestamp && layout_.unit_nanos == 1000)) {
      out.values.append(buffer(1) + first * layout_.width, (end - first) * layout_.width);
    } else {
      for (std::size_t at = first; at < end; ++at) WIDEN_TRY(append_one(at, out));
      return {};
    }
    out.validity.append_ones(end - first);
    return {};
  }

  WIDEN_INLINE Status append_one(std::size_t at, Array& out) {
    switch (layout_.form) {
      case Form::bits:
        out.append_truth(bit(1, at));
        return {};
      case Form::unsigned_integer:
        out.append_units(wide_integer(at, false));
        return {};
      case Form::half_float:
        out.append_value(half_float_value(load<std::uint16_t>(fixed_bytes(at).data())));
        return {};
      case Form::decimal:
        return append_decimal_at(at, out);
      case Form::millisecond_date:
      case Form::time_of_day:
      case Form::timestamp:
        return append_time(integer(at), out);
      case Form::bytes:
        if (integer(at) < 0 || integer(at + 1) < integer(at)) return invalid_arrow("its offsets go backwards");
        return append_bytes({buffer(2) + integer(at), static_cast<std::size_t>(integer(at + 1) - integer(at))}, out);
      case Form::byte_views:
        return append_view(fixed_bytes(at).data(), out);
      case Form::fixed_bytes:
        return append_bytes(fixed_bytes(at), out);
      case Form::uuid:
        return append_bytes(uuid_text(fixed_bytes(at)), out);
      case Form::list:
        return append_list(integer(at), integer(at + 1), out);
      case Form::list_view:
        return append_list(integer(at), integer(at) + integer(at, 2), out);
      case Form::fixed_list:
        return append_list(static_cast<std::int64_t>(at * layout_.width),
                           static_cast<std::int64_t>((at + 1) * layout_.width), out);
      case Form::dictionary:
        return append_row_of(parts_[0], static_cast<std::int64_t>(wide_integer(at, layout_.is_signed)), out);
      case Form::run_ends:
        return append_row_of(parts_[1], run_of(at), out);
      default:
        out.append_nulls(1);
        return {};
    }
  }

  static Status append_row_of(ArrowImporter& values, std::int64_t row, Array& out) {
    return values.append(row, std::min(row, values.array_.length) + 1, out);
  }

  /// The first run that ends after a row.
  std::int64_t run_of(std::size_t at) const {
    const ArrowImporter& ends = parts_[0];
    std::int64_t first = 0;
    for (std::int64_t last = ends.array_.length; first < last;) {
      const std::int64_t middle = first + (last - first) / 2;
      if (ends.integer(static_cast<std::size_t>(ends.array_.offset + middle)) > static_cast<std::int64_t>(at)) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    return first;
  }

  WIDEN_INLINE Status append_bytes(std::string_view bytes, Array& out) {
    if (out.values.size() + bytes.size() > INT32_MAX) return too_large();
    if (type_ == string && valid_utf8_prefix(bytes) != bytes.size()) return fall_back_to(binary, out);
    out.append_text(bytes);
    return {};
  }

  /// A view is a size and then either up to 12 bytes, or four of them, the number of a buffer and an offset in it.
  Status append_view(const char* view, Array& out) {
    const std::size_t size = load<std::uint32_t>(view);
    if (size <= 12) return append_bytes({view + 4, size}, out);
    const std::size_t number = 2 + std::size_t{load<std::uint32_t>(view + 8)};
    if (number + 1 >= static_cast<std::size_t>(array_.n_buffers)) return invalid_arrow("a view names no buffer");
    return append_bytes({buffer(number) + load<std::uint32_t>(view + 12), size}, out);
  }

  Status append_decimal_at(std::size_t at, Array& out) {
    // After a fallback `out` has the old type until the column is read again.
    if (type_ == string && out.id != TypeId::string) return fall_back_to(string, out);
    if (type_ == string) return append_bytes(decimal_text(fixed_bytes(at), layout_.scale), out);
    const Int128 units = wide_integer(at);
    const auto limit = static_cast<Int128>(power_of_ten(type_.precision));
    const std::string_view upper = fixed_bytes(at).substr(std::min(layout_.width, sizeof units));
    if (units >= limit || units <= -limit ||
        upper.find_first_not_of(units < 0 ? '\xFF' : '\0') != std::string_view::npos)
      return fall_back_to(string, out);
    out.append_value(units);
    return {};
  }

  Status append_time(std::int64_t value, Array& out) {
    const Int128 nanos = Int128{value} * layout_.unit_nanos;
    if (layout_.form == Form::millisecond_date) {
      const std::int64_t days = value / (1000 * seconds_per_day);
      if (days * 1000 * seconds_per_day != value || days != static_cast<std::int32_t>(days))
        return invalid_arrow("a date is no whole day, or out of range");
      out.append_units(days);
    } else if (layout_.form == Form::time_of_day) {
      if (nanos < 0 || nanos > Int128{1000} * micros_per_day) return invalid_arrow("a time of day is out of range");
      return append_bytes(nanosecond_text(static_cast<std::int64_t>(nanos), false), out);
    } else if (out.id == TypeId::string) {
      return append_bytes(nanosecond_text(value, true) + (layout_.type == timestamp ? "Z" : ""), out);
    } else if (layout_.unit_nanos == 1) {
      if (value % 1000 != 0) return fall_back_to(string, out);
      out.append_value(value / 1000);
    } else {
      if (__builtin_mul_overflow(value, layout_.unit_nanos / 1000, &value))
        return unsupported_type("a timestamp past the year 294,000");
      out.append_value(value);
    }
    return {};
  }

  Status append_list(std::int64_t begin, std::int64_t end, Array& out) {
    if (out.id == TypeId::array) {
      WIDEN_TRY(parts_[0].append(begin, end, out.children[0]));
    } else {
      // Arrow has the keys and the values of a map in a struct, and widen side by side.
      ArrowImporter& entries = parts_[0];
      if (begin < 0 || end > entries.array_.length) return invalid_arrow("an offset or an index is out of range");
      for (std::size_t i = 0; i < 2; ++i)
        WIDEN_TRY(
            entries.parts_[i].append(entries.array_.offset + begin, entries.array_.offset + end, out.children[i]));
    }
    out.end_list();
    return {};
  }

  const ArrowLayout& layout_;
  const ArrowArray& array_;
  Scalar type_;
  bool has_fallen_back_ = false;
  std::vector<ArrowImporter> parts_;
};

inline Result<ArrowLayout> layout_of_rows(const ArrowSchema& schema) {
  Result<ArrowLayout> layout = layout_of(schema);
  if (!layout || layout->form == ArrowLayout::Form::structure) return layout;
  return usage_error(errors::datatype_mismatch, "The Arrow data is one column, and not rows",
                     "Give a record batch, or a struct array");
}

inline Result<RecordBatch> import_rows(const ArrowLayout& layout, const ArrowArray& columns) {
  if (columns.release == nullptr) return invalid_arrow("its array was released");
  ArrowImporter reader(layout, columns);
  WIDEN_TRY(reader.open());
  while (true) {
    Type type = reader.type();
    Array rows(type);
    WIDEN_TRY(reader.append(0, columns.length, rows));
    if (reader.take_fallback()) continue;
    rows.validity = {};  // A row that is null becomes a row of nulls.
    rows.validity.append_ones(static_cast<std::size_t>(columns.length));
    RecordBatch batch{std::make_shared<const Schema>(Schema{std::move(type.fields)}), {}, {}, std::move(rows)};
    batch.summary.rows = batch.rows();
    return batch;
  }
}

}}}  // namespace widen
