#include "translator/value_casts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>
#include <utility>

#include "translator/decimals.hpp"
#include "translator/sql_types.hpp"
#include "translator/times.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/values/spark_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// It is empty where the value does not fit.
using Cast = std::optional<Value>;

Cast cast_if(const std::optional<Int128>& units) { return units ? Cast(*units) : std::nullopt; }

std::string_view without_controls_around(std::string_view text) {
  const auto is_control = [](char c) { return is_ascii(c) && (c <= ' ' || c == '\x7F'); };
  while (!text.empty() && is_control(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_control(text.back())) text.remove_suffix(1);
  return text;
}

Cast read_truth(std::string_view text) {
  constexpr std::array<std::string_view, 10> words{"t", "true", "y", "yes", "1", "f", "false", "n", "no", "0"};
  const auto found = std::find(words.begin(), words.end(), fold_case(text));
  return found == words.end() ? std::nullopt : Cast(found - words.begin() < 5);
}

/// These are Java's spellings, which may be hexadecimal and may end in the letter of a type.
Cast read_real(std::string_view text, Scalar type) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const std::string word = fold_case(text.substr(has_sign ? 1 : 0));
  if (word == "inf" || word == "infinity") return text[0] == '-' ? -HUGE_VAL : HUGE_VAL;
  if (word == "nan" && (!has_sign || text.ends_with("NaN"))) return std::nan("");
  if (word.ends_with('d') || word.ends_with('f')) text.remove_suffix(1);
  if (word.starts_with("0x") && word.find('p') != std::string::npos) {
    const std::string whole(text);
    char* end = nullptr;
    const double real =
        type == float32 ? static_cast<double>(std::strtof(whole.c_str(), &end)) : std::strtod(whole.c_str(), &end);
    return end == whole.c_str() + whole.size() ? Cast(real) : std::nullopt;
  }
  const std::optional<Digits> number = read_digits(text);
  return number ? Cast(real_of(*number, type)) : std::nullopt;
}

Result<Cast> from_text(const std::string& whole, Scalar to) {
  const std::string_view text = without_controls_around(whole);
  if (to == binary) return Cast(whole);
  if (to == boolean) return read_truth(text);
  if (is_floating(to)) return read_real(text, to);
  if (to == date) return cast_if(read_date(text));
  if (is_temporal(to)) {
    WIDEN_ASSIGN(const std::optional<std::int64_t> micros, read_time(text, to == timestamp));
    return cast_if(micros);
  }
  const std::optional<Digits> number = read_digits(text);
  if (!number || (is_integer(to) && text.find_first_of(".eE") != std::string_view::npos)) return Cast();
  return cast_if(units_of(*number, to.scale, Rounding::half_up));
}

/// A TIMESTAMP counts as seconds with six decimals.
int scale_of(Scalar type) { return type == timestamp ? 6 : type.scale; }

Cast from_real(double real, Scalar to) {
  if (to == boolean) return real != 0;
  if (is_floating(to)) return to == float32 ? static_cast<double>(static_cast<float>(real)) : real;
  // Spark makes a null of these even in ANSI mode.
  if (!std::isfinite(real)) return to.id == TypeId::decimal ? Cast(Value()) : std::nullopt;
  if (to.id == TypeId::decimal) return cast_if(units_of(digits_of(real), to.scale, Rounding::half_up));
  const double whole = to == timestamp ? real * 1e6 : real;
  // Java compares with the largest BIGINT as a double, which is one more.
  return std::abs(whole) > 0x1p63 ? std::nullopt : Cast(std::min<Int128>(static_cast<Int128>(whole), INT64_MAX));
}

Cast from_units(Int128 units, Scalar from, Scalar to) {
  if (to == boolean) return units != 0;
  if (from == timestamp && !is_integer(to) && to != timestamp) return from_real(static_cast<double>(units) / 1e6, to);
  if (is_floating(to) && from.scale == 0)
    return to == float32 ? static_cast<double>(static_cast<float>(units)) : static_cast<double>(units);
  if (is_floating(to)) return real_of(digits_of(units, from.scale), to);
  const Rounding rounding = to.id == TypeId::decimal ? Rounding::half_up
                            : from == timestamp      ? Rounding::floor
                                                     : Rounding::toward_zero;
  const std::optional<Int128> result = rescaled(units, scale_of(from), scale_of(to), rounding);
  // Too many seconds give the first or the last TIMESTAMP, and no error.
  return to == timestamp && is_integer(from) ? Cast(std::clamp<Int128>(result.value_or(0), INT64_MIN, INT64_MAX))
                                             : cast_if(result);
}

Result<Cast> cast_scalar(const Value& value, Scalar from, Scalar to) {
  if (from == string) return from_text(value.text(), to);
  if (is_floating(from)) return from_real(value.real(), to);
  if (is_temporal(from) && is_temporal(to))
    return Cast(from == date ? value.units() * micros_per_day
                : to == date ? floor_divided(value.integer(), micros_per_day)
                             : value.units());
  if (!is_interval(from)) return from_units(value.units(), from, to);
  if (is_interval(to)) return Cast(value);
  const bool has_fraction = last_unit(from) == Unit::second;
  return from_units(has_fraction ? value.units() : value.units() / size_of(last_unit(from)),
                    decimal(max_decimal_precision, has_fraction ? 6 : 0), to);
}

bool has_lost_nothing(const Value& before, Scalar from, const Value& after, Scalar to) {
  if (from == string && to == date) {
    const Result<Cast> time = from_text(before.text(), timestamp_ntz);
    return time && *time && (*time)->units() == after.units() * micros_per_day;
  }
  if (is_floating(from) || !is_number(to)) return true;
  const std::optional<Digits> own =
      from == string ? read_digits(without_controls_around(before.text())) : digits_of(before.units(), from.scale);
  if (!own) return true;
  if (!is_floating(to)) return own->digits == digits_of(after.units(), to.scale).digits;
  return std::isfinite(after.real()) && own->digits == digits_of(after.real(), to).digits;
}

std::string interval_text(std::int64_t count, Scalar type) {
  std::string text = count < 0 ? "INTERVAL '-" : "INTERVAL '";
  std::uint64_t rest = count < 0 ? 0 - static_cast<std::uint64_t>(count) : static_cast<std::uint64_t>(count);
  const auto first = static_cast<std::size_t>(first_unit(type));
  const auto last = static_cast<std::size_t>(last_unit(type));
  for (std::size_t unit = first; unit <= last; ++unit) {
    const auto size = static_cast<std::uint64_t>(size_of(static_cast<Unit>(unit)));
    if (unit != first) text += std::string_view(" -  ::")[unit];
    append_digits(text, rest / size, static_cast<Unit>(unit) > Unit::day ? 2 : 1);
    rest %= size;
  }
  if (rest != 0) append_digits(text += '.', rest, 6);
  if (rest != 0) text.resize(text.find_last_not_of('0') + 1);
  return text + "' " + in_capitals(spark_type_name(type).substr(std::string_view("interval ").size()));
}

Outcome cast_parts(const Values& parts, const Type& from, const Type& to, CastMode mode) {
  Values out;
  out.reserve(parts.size());
  for (const Value& part : parts) {
    const std::size_t field = from.id() == TypeId::array ? 0 : out.size();
    WIDEN_ASSIGN(out.emplace_back(), cast_value(part, from.fields[field].type, to.fields[field].type, mode));
  }
  return out;
}

}  // namespace

Outcome cast_value(const Value& value, const Type& from, const Type& to, CastMode mode) {
  if (value.is_null() || (from.scalar == to.scalar && !from.is_nested())) return value;
  if (to == string) return checked_text(text_of(value, from));
  if (from.id() == TypeId::map) {
    Values entries;
    for (const Value& entry : value.items()) {
      WIDEN_ASSIGN(Value pair, cast_parts(entry.items(), from, to, mode));
      entries.push_back(std::move(pair));
    }
    return checked_map(std::move(entries));
  }
  if (from.is_nested()) return cast_parts(value.items(), from, to, mode);
  WIDEN_ASSIGN(Cast result, cast_scalar(value, from.scalar, to.scalar));
  if (result && fits(*result, to.scalar)) {
    if (mode != CastMode::lossless || has_lost_nothing(value, from.scalar, *result, to.scalar)) return result;
    return input_error(errors::cast_overflow_in_table_insert,
                       "The value " + cited(text_of(value, from)) + " would become " + text_of(*result, to) +
                           ", since it gets the type " + type_text(to) + " of the values beside it",
                       "Cast them to a type that holds them all");
  }
  if (mode == CastMode::trying) return std::nullopt;
  return input_error(from == string ? errors::cast_invalid_input : errors::cast_overflow,
                     "The value " + cited(text_of(value, from)) + " cannot be cast to " + type_text(to),
                     "Mend it, or write try_cast to get a null");
}

std::string text_of(const Value& value, const Type& type) {
  if (value.is_null()) return "null";
  if (type == string || type == binary) return value.text();
  if (type == boolean) return value.units() != 0 ? "true" : "false";
  if (type == float32) return spark_floating_text(static_cast<float>(value.real()));
  if (type == float64) return spark_floating_text(value.real());
  if (is_interval(type.scalar)) return interval_text(value.integer(), type.scalar);
  std::string text;
  if (type == date) {
    append_written(text, [&](char* to) { return write_date(to, value.integer()); });
    return text;
  }
  if (is_temporal(type.scalar)) return spark_time_text(value.integer());
  if (!type.is_nested()) {
    append_decimal(text, value.units(), type.scalar.scale);
    return text;
  }
  std::vector<std::string> parts;
  for (const Value& part : value.items()) {
    parts.push_back(type.id() == TypeId::map
                        ? text_of(part.items()[0], type.fields[0].type) + " -> " +
                              text_of(part.items()[1], type.fields[1].type)
                        : text_of(part, type.fields[type.id() == TypeId::array ? 0 : parts.size()].type));
  }
  return type.id() == TypeId::array ? "[" + join_text(parts, ", ") + "]" : "{" + join_text(parts, ", ") + "}";
}

Outcome checked_text(std::string bytes) {
  if (valid_utf8_prefix(bytes) == bytes.size()) return bytes;
  return lacking("a STRING of bytes that are no UTF-8", "Keep them as BINARY, or write hex or base64");
}

Outcome checked_map(Values entries) {
  std::set<std::string> keys;
  for (const Value& entry : entries) {
    const Value& key = entry.items()[0];
    if (key.is_null() || !keys.insert(order_key(key)).second)
      return invalid_argument(key.is_null() ? "A map cannot have a null as a key" : "A map cannot have a key twice",
                              "Mend the keys");
  }
  return entries;
}

}}}}  // namespace widen
