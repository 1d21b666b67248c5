// Puts one value into a column of a fixed-width type, or finds that it does not fit. This is the general path.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "widen/columns/array.hpp"
#include "widen/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

template <class T>
WIDEN_INLINE bool store_if(const std::optional<T>& value, char* slot) {
  if (value) store(slot, *value);
  return value.has_value();
}

/// For any number type but FLOAT.
WIDEN_INLINE bool store_exactly(const Number& number, Scalar type, char* slot) {
  if (type == float64) return store_if(exact_double(number), slot);
  if (!fits(number.shape, type)) return false;
  const Int128 units = number.scaled(type.scale);
  if (type.id == TypeId::decimal) {
    store(slot, units);
  } else {
    std::memcpy(slot, &units, value_width(type.id));  // Little-endian, so a narrower integer is the first bytes.
  }
  return true;
}

inline bool store_number(const Number& number, const Field& field, char* slot) {
  const Scalar type = field.type.scalar;
  if (type == float64 && field.declared) return store_if(rounded<double>(number), slot);
  if (type == float32) return (field.declared || fits(number.shape, type)) && store_if(rounded<float>(number), slot);
  return store_exactly(number, type, slot);
}

inline bool store_date_time(DateTime date_time, const Field& field, const Classifier& classifier, char* slot) {
  const Scalar type = field.type.scalar;
  if (field.declared && type == timestamp && (date_time.kind == Kind::date || date_time.kind == Kind::local_time)) {
    if (classifier.has_zone()) date_time = classifier.placed(date_time);
    if (!classifier.has_zone()) date_time.kind = Kind::placed_time;  // In UTC.
  }
  if (!fits({date_time.kind}, type)) return false;
  if (type == date) {
    store(slot, date_time.days);
  } else {
    store(slot, type == timestamp ? date_time.utc_micros() : date_time.local_micros());
  }
  return true;
}

/// The token is neither null nor blank. A boolean takes one byte. `slot` is left as it is after a misfit.
inline bool store_scalar(const Token& token, const Field& field, Classifier& classifier, char* slot) {
  const Scalar type = field.type.scalar;
  if (is_number(type)) {
    Number number;
    return classifier.read_number(token, field.declared, number) && store_number(number, field, slot);
  }
  if (is_temporal(type)) return store_date_time(classifier.read_date_time(token.text), field, classifier, slot);
  const int truth = type == boolean && (field.declared || !token.is_string) ? read_boolean(token.text) : -1;
  if (truth >= 0) *slot = static_cast<char>(truth);
  return truth >= 0;
}

/// Appends a null, and returns false, after a misfit.
inline bool append_scalar(const Token& token, const Field& field, Classifier& classifier, Array& out) {
  std::array<char, sizeof(Int128)> slot{};
  if (token.text.empty() || !store_scalar(token, field, classifier, slot.data())) {
    out.append_nulls(1);
    return false;
  }
  out.values.append(slot.data(), value_width(out.id));
  if (out.id == TypeId::boolean) out.truths.append(slot[0] != 0 ? 1 : 0, 1);
  out.validity.append(1, 1);
  return true;
}

/// The same for text that is read as a CSV cell, such as the value of a key=value folder.
inline bool append_constant(std::string_view text, const Field& field, Classifier& classifier, Array& out) {
  if (field.type != string && field.type != binary) return append_scalar({trim(text)}, field, classifier, out);
  out.append_text(text);
  return true;
}

/// Whether a column of any type but STRING takes the token as null.
constexpr bool is_null_unless_text(const Token& token) {
  return token.is_null || (token.text.empty() && !token.is_string);
}

}}}  // namespace widen
