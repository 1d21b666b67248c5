#include "translator/value.hpp"

#include <bit>
#include <cmath>

#include "translator/sql_types.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/powers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

void append_big_endian(std::string& out, UInt128 bits, unsigned bytes) {
  while (bytes-- != 0) out += static_cast<char>(bits >> (8 * bytes));
}

/// A key starts with 1 for a null and with 2 otherwise. A text or a list ends with 0, which is less than any more of
/// it.
void append_order_key(std::string& out, const Value& value) {
  out += value.is_null() ? '\1' : '\2';
  if (const auto* const units = std::get_if<Int128>(&value.held)) {
    append_big_endian(out, static_cast<UInt128>(*units) ^ UInt128{1} << 127U, 16);
  } else if (const auto* const real = std::get_if<double>(&value.held)) {
    // Adding zero takes the sign from -0.0.
    const auto bits = std::bit_cast<std::uint64_t>(*real + 0.0);
    append_big_endian(out, std::isnan(*real) ? UINT64_MAX : *real < 0 ? ~bits : bits | std::uint64_t{1} << 63U, 8);
  } else if (const auto* const text = std::get_if<std::string>(&value.held)) {
    for (const char byte : *text) (out += byte).append(byte == '\0' ? 1 : 0, '\xFF');
    out += '\0';
  } else if (!value.is_null()) {
    for (const Value& item : value.items()) append_order_key(out, item);
    out += '\0';
  }
}

Values row_of(const Array& parent, std::size_t row) {
  Values parts(parent.children.size());
  for (std::size_t i = 0; i < parts.size(); ++i) read_value(parent.children[i], row, parts[i]);
  return parts;
}

void append_row(const Values& parts, Array& parent) {
  for (std::size_t i = 0; i < parts.size(); ++i) append_value(parts[i], parent.children[i]);
}

}  // namespace

void read_value(const Array& column, std::size_t row, Value& out) {
  if (!column.validity[row]) {
    out.held = std::monostate();
  } else if (column.id == TypeId::boolean) {
    out = column.truths[row];
  } else if (is_floating({column.id})) {
    out.held = column.id == TypeId::float32 ? static_cast<double>(column.at<float>(row)) : column.at<double>(row);
  } else if (column.id == TypeId::structure) {
    out.held = row_of(column, row);
  } else if (is_nested(column.id)) {
    Values items(column.offset(row + 1) - column.offset(row));
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (column.id == TypeId::map) items[i] = row_of(column, column.offset(row) + i);
      if (column.id == TypeId::array) read_value(column.children[0], column.offset(row) + i, items[i]);
    }
    out.held = std::move(items);
  } else if (!has_offsets(column.id)) {
    out.held = column.units(row);
  } else if (auto* const text = std::get_if<std::string>(&out.held)) {
    text->assign(column.text(row));
  } else {
    out = column.text(row);
  }
}

void append_value(const Value& value, Array& column) {
  if (value.is_null()) return column.append_nulls(1);
  switch (column.id) {
    case TypeId::boolean:
      return column.append_truth(value.units() != 0);
    case TypeId::float32:
      return column.append_value(static_cast<float>(value.real()));
    case TypeId::float64:
      return column.append_value(value.real());
    case TypeId::string:
    case TypeId::binary:
      return column.append_text(value.text());
    case TypeId::structure:
      append_row(value.items(), column);
      return column.validity.append_ones(1);
    case TypeId::array:
      for (const Value& item : value.items()) append_value(item, column.children[0]);
      return column.end_list();
    case TypeId::map:
      for (const Value& entry : value.items()) append_row(entry.items(), column);
      return column.end_list();
    default:
      return column.append_units(value.units());
  }
}

bool fits(const Value& value, Scalar type) {
  const auto* const units = std::get_if<Int128>(&value.held);
  if (units == nullptr || type == boolean) return true;
  if (type.id == TypeId::decimal) {
    const auto limit = static_cast<Int128>(power_of_ten(type.precision));
    return -limit < *units && *units < limit;
  }
  const bool has_32_bits = type == date || (is_interval(type) && counts_months(type));
  const Int128 limit = Int128{1} << static_cast<unsigned>((has_32_bits ? 32 : integer_bits(type)) - 1);
  return *units < limit && *units >= -limit;
}

std::string order_key(const Value& value) {
  std::string key;
  append_order_key(key, value);
  return key;
}

Status check_result_size(Int128 bytes) {
  if (bytes <= Int128{256} << 20U) return {};
  return lacking("a value of over 256 MiB", "Ask for fewer copies");
}

Error invalid_argument(const std::string& message, const std::string& remedy) {
  return input_error(errors::invalid_parameter_value, message, remedy);
}

Error lacking(const std::string& what, const std::string& remedy) {
  return usage_error(errors::unsupported_feature, "widen does not support " + what, remedy);
}

}}}}  // namespace widen
