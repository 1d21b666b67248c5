// Rounding, and the functions of mathematics.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>

#include "translator/decimals.hpp"
#include "translator/forms.hpp"
#include "translator/strict_math.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

Rounding rounding_of(std::string_view name) {
  return name == "round"    ? Rounding::half_up
         : name == "bround" ? Rounding::half_even
         : name == "floor"  ? Rounding::floor
                            : Rounding::ceiling;
}

Outcome rounded_number(const Row& row) {
  const Scalar type = row.types[0].scalar;
  const Rounding rounding = rounding_of(row.name);
  if (is_floating(row.result.scalar)) return rounded_real(row.real(0), type, row.integer(1), rounding);
  if (is_floating(type)) {
    // Java takes a NaN for 0, and stops at the ends of BIGINT.
    const double whole = rounding == Rounding::floor ? std::floor(row.real(0)) : std::ceil(row.real(0));
    return std::isnan(whole) ? 0 : std::min<Int128>(static_cast<Int128>(std::clamp(whole, -0x1p63, 0x1p63)), INT64_MAX);
  }
  const auto scale =
      static_cast<int>(std::clamp<std::int64_t>(row.integer(1), -2 * std::int64_t{max_decimal_precision}, type.scale));
  const std::optional<Int128> count = rescaled(row[0].units(), type.scale, scale, rounding);
  const std::optional<Int128> units = count ? rescaled(*count, scale, row.result.scalar.scale, rounding) : std::nullopt;
  return units.value_or(too_many_units);
}

Term round_number(Call& call) {
  Translator& translator = call.translator;
  Term& number = call.arguments[0];
  const bool has_scale = call.arguments.size() == 2;
  const bool is_directed = call.name != "round" && call.name != "bround";
  const Scalar given = number.type.scalar;
  if (is_directed && !has_scale && given.id != TypeId::decimal)
    return is_integer(given) ? translator.cast(number, int64) : call.computed(rounded_number, int64);
  const std::int64_t scale =
      has_scale ? translator.constant_of(call.arguments[1], int32, call.name).value_or(0).integer() : 0;
  if (is_directed)
    number = translator.cast(number, given == float32   ? decimal(14, 7)
                                     : given == float64 ? decimal(30, 15)
                                                        : as_decimal(given));
  const Scalar type = number.type.scalar;
  if (type.id != TypeId::decimal || (is_directed && !has_scale && type.scale == 0))
    return call.computed(rounded_number, type);
  const std::int64_t whole = type.precision - type.scale + 1;
  const std::int64_t kept = std::clamp<std::int64_t>(scale, 0, type.scale);
  const std::int64_t precision = std::min<std::int64_t>(std::max(whole, 1 - scale) + kept, max_decimal_precision);
  return call.computed(rounded_number, decimal(static_cast<int>(precision), static_cast<int>(kept)));
}

std::optional<double> logarithm(double number) {
  return number <= 0 ? std::nullopt : std::optional(strict_log(number));
}

Outcome logarithm_to_base(double base, double number) {
  return base <= 0 || number <= 0 ? std::nullopt : std::optional(strict_log(number) / strict_log(base));
}

Outcome factorial(const Row& row) {
  if (row.integer(0) < 0 || row.integer(0) > 20) return std::nullopt;
  std::int64_t product = 1;
  for (std::int64_t factor = 2; factor <= row.integer(0); ++factor) product *= factor;
  return product;
}

/// The bucket before the first is 0, and that behind the last is one more than their count.
Outcome bucket_of(const Row& row) {
  const double value = row.real(0);
  const double from = row.real(1);
  const double to = row.real(2);
  const std::int64_t count = row.integer(3);
  if (count <= 0 || count == INT64_MAX || std::isnan(value) || from == to || !std::isfinite(from) || !std::isfinite(to))
    return std::nullopt;
  if (from < to ? value < from : value > from) return 0;
  if (from < to ? value >= to : value <= to) return count + 1;
  return cast_value(std::floor(static_cast<double>(count) * (value - from) / (to - from)) + 1, float64, int64,
                    CastMode::failing);
}

Term random_term(Call& call) {
  Term term = typed({call.name == "uuid" ? "uuid()" : "random()", call.result});
  term.traits.is_random = true;
  return term;
}

}  // namespace

Forms number_forms() {
  constexpr std::string_view real = "double -> double";
  constexpr std::string_view two_reals = "double, double -> double";
  return {
      {"round bround floor ceil ceiling", "number, int?", round_number},
      {"rint", real, [](const Row& row) { return std::nearbyint(row.real(0)); }},
      {"sign signum", real,
       [](const Row& row) { return row.real(0) > 0   ? 1.0
                                   : row.real(0) < 0 ? -1.0
                                                     : row.real(0); }},
      {"sqrt", real, [](const Row& row) { return std::sqrt(row.real(0)); }},
      {"cbrt", real,
       [](const Row& row) { return static_cast<double>(std::cbrt(static_cast<long double>(row.real(0)))); }},
      {"exp", real, [](const Row& row) { return strict_exp(row.real(0)); }},

      {"pow power", two_reals, [](const Row& row) { return strict_pow(row.real(0), row.real(1)); }},
      {"ln log", real, [](const Row& row) { return logarithm(row.real(0)); }},
      {"log", two_reals, [](const Row& row) { return logarithm_to_base(row.real(0), row.real(1)); }},
      {"log2", real, [](const Row& row) { return logarithm_to_base(2, row.real(0)); }},
      {"log10", real, [](const Row& row) { return row.real(0) <= 0 ? Value() : strict_log10(row.real(0)); }},
      {"log1p", real, [](const Row& row) { return row.real(0) <= -1 ? Value() : std::log1p(row.real(0)); }},
      {"sin", real, [](const Row& row) { return std::sin(row.real(0)); }},
      {"cos", real, [](const Row& row) { return std::cos(row.real(0)); }},
      {"tan", real, [](const Row& row) { return std::tan(row.real(0)); }},
      {"cot", real, [](const Row& row) { return 1 / std::tan(row.real(0)); }},
      {"asin", real, [](const Row& row) { return std::asin(row.real(0)); }},
      {"acos", real, [](const Row& row) { return std::acos(row.real(0)); }},
      {"atan", real, [](const Row& row) { return std::atan(row.real(0)); }},
      {"atan2", two_reals, [](const Row& row) { return std::atan2(row.real(0) + 0.0, row.real(1) + 0.0); }},
      {"sinh", real, [](const Row& row) { return std::sinh(row.real(0)); }},
      {"cosh", real, [](const Row& row) { return std::cosh(row.real(0)); }},
      {"tanh", real, [](const Row& row) { return std::tanh(row.real(0)); }},
      {"asinh", real, [](const Row& row) { return std::asinh(row.real(0)); }},
      {"acosh", real, [](const Row& row) { return std::acosh(row.real(0)); }},
      {"atanh", real, [](const Row& row) { return 0.5 * (std::log1p(row.real(0)) - std::log1p(-row.real(0))); }},
      {"hypot", two_reals, [](const Row& row) { return std::hypot(row.real(0), row.real(1)); }},
      {"degrees", real, [](const Row& row) { return row.real(0) * (180 / std::numbers::pi); }},
      {"radians", real, [](const Row& row) { return row.real(0) * (std::numbers::pi / 180); }},
      {"pi", "-> double", [](const Row& /*none*/) { return std::numbers::pi; }},
      {"e", "-> double", [](const Row& /*none*/) { return std::numbers::e; }},
      {"width_bucket", "double, double, double, bigint -> bigint", bucket_of},
      {"factorial", "int -> bigint", factorial},
      {"bit_count", "bigint! -> int",
       [](const Row& row) { return std::popcount(static_cast<std::uint64_t>(row.integer(0))); }},
      {"isnan", "double -> boolean", "coalesce(isnan($1), false)"},
      {"nanvl", "float!, float! -> float", "CASE WHEN isnan($1) THEN $2 ELSE $1 END"},
      {"nanvl", two_reals, "CASE WHEN isnan($1) THEN $2 ELSE $1 END"},
      {"rand random", "-> double", random_term},
      {"uuid", "-> string", random_term},
  };
}

}}}}  // namespace widen
