#include "translator/sql_types.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "expressions/syntax.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/values/date_time.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

Scalar common_number(Scalar a, Scalar b) {
  if (is_floating(a) || is_floating(b)) return float64;
  if (is_integer(a) && is_integer(b)) return integer_bits(a) > integer_bits(b) ? a : b;
  a = as_decimal(a);
  b = as_decimal(b);
  // Where 38 digits are too few, those before the point are kept.
  const int whole = std::max(a.precision - a.scale, b.precision - b.scale);
  const int scale = std::min<int>(std::max(a.scale, b.scale), max_decimal_precision - whole);
  return decimal(whole + scale, scale);
}

std::optional<Scalar> common_scalar(Scalar a, Scalar b, Promotion promotion) {
  if (a == b) return a;
  if (is_number(a) && is_number(b)) {
    const Scalar both = common_number(a, b);
    const bool is_tight = (a.id != TypeId::decimal && b.id != TypeId::decimal) || (both == a && is_integer(b)) ||
                          (both == b && is_integer(a));
    return is_tight || promotion != Promotion::tightest ? std::optional(both) : std::nullopt;
  }
  if (is_temporal(a) && is_temporal(b)) return a == timestamp || b == timestamp ? timestamp : timestamp_ntz;
  if (is_interval(a) && is_interval(b) && counts_months(a) == counts_months(b))
    return interval_type(std::min(first_unit(a), first_unit(b)), std::max(last_unit(a), last_unit(b)));
  const Scalar other = a == string ? b : a;
  if (promotion != Promotion::of_texts || (a != string && b != string) || other.id == TypeId::void_type)
    return std::nullopt;
  return is_integer(other) ? int64 : is_number(other) ? float64 : other;
}

}  // namespace

std::int64_t size_of(Unit unit) {
  constexpr std::array<std::int64_t, 6> sizes{
      12, 1, micros_per_day, 3600 * micros_per_second, 60 * micros_per_second, micros_per_second};
  return sizes[static_cast<std::size_t>(unit)];
}

Type engine_only_type(const std::string& spelling) {
  Type type(Scalar{TypeId::void_type, engine_only_mark});
  type.fields.push_back({spelling, {}});
  return type;
}

Type stored_type(Type type) {
  if (type == void_type) return int32;
  if (is_interval(type.scalar)) return int64;
  for (Field& part : type.fields) part.type = stored_type(std::move(part.type));
  return type;
}

std::string type_sql(const Type& type) {
  return is_engine_only(type.scalar) ? type.fields[0].name : engine_type(stored_type(type));
}

std::string type_text(const Type& type) {
  if (is_engine_only(type.scalar)) return type.fields[0].name;
  return is_interval(type.scalar) ? spark_type_name(type) : to_ddl(type);
}

std::string spark_type_name(const Type& type) {
  if (is_interval(type.scalar)) {
    const auto name = [](Unit unit) { return std::string(interval_units[static_cast<std::size_t>(unit)]); };
    const Unit first = first_unit(type.scalar);
    return "interval " + name(first) + (first == last_unit(type.scalar) ? "" : " to " + name(last_unit(type.scalar)));
  }
  if (!type.is_nested()) return fold_case(type_text(type));
  std::vector<std::string> parts;
  parts.reserve(type.fields.size());
  for (const Field& part : type.fields)
    parts.push_back((type.id() == TypeId::structure ? part.name + ":" : "") + spark_type_name(part.type));
  return std::string(type_name(type.id()).json) + "<" + join_text(parts, ",") + ">";
}

bool is_comparable(const Type& type) {
  return type.id() != TypeId::map && !is_engine_only(type.scalar) &&
         std::all_of(type.fields.begin(), type.fields.end(),
                     [](const Field& part) { return is_comparable(part.type); });
}

Scalar as_decimal(Scalar type) {
  if (type.id == TypeId::decimal) return type;
  return decimal(type == int8 ? 3 : type == int16 ? 5 : integer_digits(type), 0);
}

Scalar adjusted_decimal(int precision, int scale) {
  if (precision <= max_decimal_precision) return decimal(precision, scale);
  return decimal(max_decimal_precision, std::max(max_decimal_precision - (precision - scale), std::min(scale, 6)));
}

std::optional<Type> common_type(const Type& a, const Type& b, Promotion promotion) {
  if (a == void_type || b == void_type) return a == void_type ? b : a;
  if (is_engine_only(a.scalar)) return a == b ? std::optional(a) : std::nullopt;
  if (!a.is_nested() && !b.is_nested()) return common_scalar(a.scalar, b.scalar, promotion);
  if (a.id() != b.id() || a.fields.size() != b.fields.size()) return std::nullopt;
  Type both = a;
  for (std::size_t i = 0; i < a.fields.size(); ++i) {
    std::optional<Type> part = common_type(a.fields[i].type, b.fields[i].type, promotion);
    if (!part || fold_case(a.fields[i].name) != fold_case(b.fields[i].name)) return std::nullopt;
    both.fields[i].type = *std::move(part);
  }
  return both;
}

bool is_castable(const Type& from, const Type& to) {
  if (is_engine_only(from.scalar) || is_engine_only(to.scalar)) return false;
  if (from == void_type || to == string) return true;
  if (from.is_nested() || to.is_nested()) {
    return from.id() == to.id() &&
           std::equal(from.fields.begin(), from.fields.end(), to.fields.begin(), to.fields.end(),
                      [](const Field& a, const Field& b) { return is_castable(a.type, b.type); });
  }
  const Scalar a = from.scalar;
  const Scalar b = to.scalar;
  if (is_interval(a)) return is_exact_number(b) || (is_interval(b) && counts_months(a) == counts_months(b));
  const auto goes_with_numbers = [](Scalar type) { return is_number(type) || type == boolean || type == timestamp; };
  return a == b || (a == string && b.id != TypeId::void_type) || (is_temporal(a) && is_temporal(b)) ||
         (is_number(a) && goes_with_numbers(b)) || (is_number(b) && goes_with_numbers(a));
}

bool casts_implicitly(const Type& from, const Type& to) {
  if (from == void_type) return true;
  if (from.is_nested() || to.is_nested())
    return from.id() == TypeId::array && to.id() == TypeId::array && casts_implicitly(item_type(from), item_type(to));
  const Scalar a = from.scalar;
  const Scalar b = to.scalar;
  return a == b || a == string || (b == string && !is_engine_only(a)) || (is_number(a) && is_number(b)) ||
         (is_temporal(a) && is_temporal(b));
}

}}}}  // namespace widen
