// Puts one value into a column of a fixed-width type, or finds that it does not fit. This is the general path.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

template <class T>
WIDEN_INLINE bool store_if(const std::optional<T>& value, char* slot) {
  if (value) store(slot, *value);
  return value.has_value();
}

/// Stores a number in any number type but FLOAT.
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

/// Only a FLOAT or a DOUBLE `rounds`. Every other column takes only a number that it holds exactly.
inline bool store_number(const Number& number, Scalar type, bool rounds, char* slot) {
  if (type == float64 && rounds) return store_if(rounded<double>(number), slot);
  if (type == float32) return store_if(rounds ? rounded<float>(number) : exact_float(number), slot);
  return store_exactly(number, type, slot);
}

/// A `declared` TIMESTAMP also takes a date or a time without a zone, as in `timeZone` or else in UTC.
inline bool store_date_time(DateTime value, Scalar type, bool declared, const Classifier& classifier, char* slot) {
  if (declared && type == timestamp && (value.kind == Kind::date || value.kind == Kind::local_time)) {
    if (classifier.has_zone()) value = classifier.placed(value);
    if (!classifier.has_zone()) value.kind = Kind::placed_time;
  }
  if (!fits({value.kind}, type)) return false;
  if (type == date) {
    store(slot, value.days);
  } else {
    store(slot, type == timestamp ? value.utc_micros() : value.local_micros());
  }
  return true;
}

/// The token is neither null nor blank. A boolean takes one byte. `slot` is left as it is after a misfit.
inline bool store_scalar(const Token& token, Scalar type, bool declared, Classifier& classifier, char* slot) {
  if (is_number(type)) {
    Number number;
    if (!classifier.read_number(token, declared, number)) return false;
    if (number.shape.kind == Kind::fraction && is_integer(type) && classifier.takes_whole_fractions())
      number.measure(true);
    return store_number(number, type, declared && classifier.may_round(), slot);
  }
  if (is_temporal(type))
    return store_date_time(classifier.read_date_time(token.text), type, declared, classifier, slot);
  const int truth = type == boolean ? classifier.read_boolean(token, declared) : -1;
  if (truth >= 0) *slot = static_cast<char>(truth);
  return truth >= 0;
}

/// Appends the value that `store(slot)` writes. If that returns false, it appends a null and returns false too.
template <class Store>
bool append_stored(Array& out, Store store) {
  std::array<char, sizeof(Int128)> slot{};
  if (!store(slot.data())) {
    out.append_nulls(1);
    return false;
  }
  out.values.append(slot.data(), value_width(out.id));
  if (out.id == TypeId::boolean) out.truths.append(slot[0] != 0 ? 1 : 0, 1);
  out.validity.append(1, 1);
  return true;
}

/// Appends text that is read as a CSV cell, such as the value of a key=value folder; after a misfit, a null.
inline bool append_constant(std::string_view text, const Field& field, Classifier& classifier, Array& out) {
  if (field.type == string || field.type == binary) {
    out.append_text(text);
    return true;
  }
  const Token token{trim(text)};
  return append_stored(out, [&](char* slot) {
    return !token.text.empty() && store_scalar(token, field.type.scalar, field.declared, classifier, slot);
  });
}

/// Tells whether the keys of a map from `first` up to `end` have a scalar twice. Two names can be one key: `1` and `01`
/// as INT.
inline bool has_equal_keys(const Array& keys, std::size_t first, std::size_t end) {
  std::vector<std::string_view> seen;
  for (std::size_t i = first; i < end && !is_nested(keys.id); ++i)
    seen.push_back(keys.id != TypeId::boolean ? keys.bytes_at(i) : keys.truths[i] ? "1" : "0");
  sort_stably(seen, std::less<>());
  return std::adjacent_find(seen.begin(), seen.end()) != seen.end();
}

/// Tells whether a column of any type but STRING takes the token as null.
constexpr bool is_null_unless_text(const Token& token) {
  return token.is_null || (token.text.empty() && !token.is_string);
}

}}}  // namespace widen
