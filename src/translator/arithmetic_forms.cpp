// The operators on numbers, dates, times and intervals.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>

#include "translator/decimals.hpp"
#include "translator/forms.hpp"
#include "translator/times.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Gives `+`, `-`, `*`, `/`, `%`, `d` for `div`, or `p` for `pmod`.
char sign_of(std::string_view name) {
  if (name == "mod" || name == "try_mod") return '%';
  if (!name.starts_with("try_")) return name[0];
  return name == "try_add" ? '+' : name == "try_subtract" ? '-' : name == "try_multiply" ? '*' : '/';
}

Error division_by_zero(char sign) {
  const bool divides = sign == '/' || sign == 'd';
  return input_error(divides ? errors::divide_by_zero : errors::remainder_by_zero, "A divisor is zero",
                     divides ? "Write try_divide, or nullif(divisor, 0), to get a null"
                             : "Write try_mod, or nullif(divisor, 0), to get a null");
}

Outcome real_arithmetic(const Row& row) {
  const char sign = sign_of(row.name);
  const double a = row.real(0);
  const double b = row.real(1);
  if (sign == '+' || sign == '-' || sign == '*') return sign == '+' ? a + b : sign == '-' ? a - b : a * b;
  if (b == 0) return division_by_zero(sign);
  if (sign == '/') return a / b;
  const double rest = std::fmod(a, b);
  if (sign != 'p' || !(rest < 0)) return rest;
  return std::fmod(row.result == float32 ? static_cast<double>(static_cast<float>(rest + b)) : rest + b, b);
}

/// An integer is a DECIMAL without decimals.
Outcome exact_arithmetic(const Row& row) {
  const char sign = sign_of(row.name);
  const Scaled a{row[0].units(), row.types[0].scalar.scale};
  const Scaled b{sign == '-' ? -row[1].units() : row[1].units(), row.types[1].scalar.scale};
  const int scale = row.result.scalar.scale;
  if (sign == '+' || sign == '-' || sign == '*')
    return calculate(a, sign == '*' ? '*' : '+', b, scale).value_or(too_many_units);
  if (b.units == 0) return division_by_zero(sign);
  if (sign == '/' || sign == 'd')
    return calculate(a, '/', b, scale, sign == '/' ? Rounding::half_up : Rounding::toward_zero)
        .value_or(too_many_units);
  const Int128 rest = calculate(a, '%', b, scale).value_or(too_many_units);
  if (sign != 'p' || rest >= 0) return rest;
  return calculate({calculate({rest, scale}, '+', b, scale).value_or(too_many_units), scale}, '%', b, scale)
      .value_or(too_many_units);
}

Scalar decimal_result(Scalar a, char sign, Scalar b) {
  const int scale = std::max(a.scale, b.scale);
  const int whole_a = a.precision - a.scale;
  const int whole_b = b.precision - b.scale;
  if (sign == '*') return adjusted_decimal(a.precision + b.precision + 1, a.scale + b.scale);
  if (sign == '+' || sign == '-') return adjusted_decimal(std::max(whole_a, whole_b) + scale + 1, scale);
  if (sign != '/') return adjusted_decimal(std::min(whole_a, whole_b) + scale, scale);
  const int decimals = std::max(6, a.scale + b.precision + 1);
  return adjusted_decimal(whole_a + b.scale + decimals, decimals);
}

/// The engine is faster, so it does what it does exactly: it fails where an integer overflows, and never rounds.
bool suits_engine(const Call& call, char sign, Scalar result) {
  const std::optional<Value>& second = call.arguments[1].constant;
  if (call.name.starts_with("try_") || (call.arguments[0].constant && second)) return false;
  if (result.id == TypeId::decimal && result.precision == max_decimal_precision) return false;
  if (sign == '+' || sign == '-' || sign == '*') return true;
  if (!second || second->is_null()) return false;
  return sign == '/' ? result == float64 && second->real() != 0
                     : sign == '%' && is_integer(result) && second->units() > 0;
}

Term on_numbers(Call& call) {
  const char sign = sign_of(call.name);
  narrow_literals(call);
  const std::optional<Type> common = common_type(call.arguments, Promotion::of_texts);
  if (!common || (!is_number(common->scalar) && *common != void_type) || (sign == 'd' && is_floating(common->scalar)))
    return call.mismatch();
  const bool is_decimal = common->id() == TypeId::decimal;
  Scalar result = is_decimal                            ? common->scalar
                  : sign == 'd'                         ? int64
                  : sign == '/' || *common == void_type ? float64
                                                        : common->scalar;
  for (Term& operand : call.arguments) {
    // A STRING first becomes a number like the other operand, so '1.5' / 2 fails.
    if (!is_number(operand.type.scalar)) operand = call.translator.cast(operand, *common);
    operand = call.translator.cast(operand, is_decimal ? as_decimal(operand.type.scalar) : result);
  }
  if (is_decimal) result = sign == 'd' ? int64 : decimal_result(call.type(0).scalar, sign, call.type(1).scalar);
  if (!suits_engine(call, sign, result))
    return call.computed(is_floating(result) ? real_arithmetic : exact_arithmetic, result);
  // The engine computes in the type of the operands, so they need the digits of the result.
  for (Term& operand : call.arguments) {
    if (is_decimal) operand.sql = typed({operand.sql, decimal(result.precision, operand.type.scalar.scale)}).sql;
  }
  Term term = call.spelled(std::string("($1 ") + sign + " $2)", result);
  term.traits.may_fail = term.traits.may_fail || (is_integer(result) && sign != '%');
  return is_decimal ? typed(std::move(term)) : term;
}

/// The first operand is a date or a time, and the second a count of days or an interval.
Outcome shifted_time(const Row& row) {
  const Int128 count = sign_of(row.name) == '-' ? -row[1].units() : row[1].units();
  const Scalar step = row.types[1].scalar;
  const std::int64_t per_day = row.result == date ? 1 : micros_per_day;
  if (!is_interval(step)) return row[0].units() + count;
  if (!counts_months(step)) return row[0].units() + count / (micros_per_day / per_day);
  return months_later(row.integer(0), per_day, static_cast<std::int64_t>(count));
}

Outcome scaled_interval(const Row& row) {
  const char sign = sign_of(row.name);
  if (is_floating(row.types[1].scalar)) {
    if (sign == '/' && row.real(1) == 0) return division_by_zero(sign);
    const auto count = static_cast<double>(row.integer(0));
    const double result = std::round(sign == '/' ? count / row.real(1) : count * row.real(1));
    return std::abs(result) < 0x1p64 ? static_cast<Int128>(result) : too_many_units;
  }
  if (sign == '/' && row[1].units() == 0) return division_by_zero(sign);
  return calculate({row[0].units(), 0}, sign, {row[1].units(), row.types[1].scalar.scale}, 0).value_or(too_many_units);
}

Outcome sum_of_counts(const Row& row) {
  const Int128 sum = sign_of(row.name) == '-' ? row[0].units() - row[1].units() : row[0].units() + row[1].units();
  return row.types[0] == date ? sum * micros_per_day : sum;
}

Term on_times(Call& call) {
  Translator& translator = call.translator;
  Terms& both = call.arguments;
  const char sign = sign_of(call.name);
  const bool adds = sign == '+' || sign == '-';
  if ((sign == '+' && (is_temporal(call.type(1).scalar) || call.type(1) == string)) ||
      (sign == '*' && is_interval(call.type(1).scalar)))
    std::swap(both[0], both[1]);
  const Scalar a = call.type(0).scalar;
  const Scalar b = call.type(1).scalar;
  if (is_interval(a) && (sign == '*' || sign == '/') && is_number(b))
    return call.computed(scaled_interval, counts_months(a) ? interval_type(Unit::year, Unit::month)
                                                           : interval_type(Unit::day, Unit::second));
  if (adds && a == date && widens_to(b, int32)) return call.computed(shifted_time, date);
  if (adds && is_interval(b) && (is_temporal(a) || (a == string && !counts_months(b)))) {
    const bool stays = is_temporal(a) && (a != date || last_unit(b) <= Unit::day);
    both[0] = translator.cast(both[0], stays ? a : timestamp);
    return translator.cast(call.computed(shifted_time, call.type(0)), a == string ? a : call.type(0));
  }
  const std::optional<Type> common = common_type(both, Promotion::of_texts);
  if (!adds || !common || !(is_interval(common->scalar) || (sign == '-' && is_temporal(common->scalar))))
    return call.mismatch();
  for (Term& operand : both) operand = translator.cast(operand, *common);
  return call.computed(sum_of_counts, is_interval(common->scalar)
                                          ? *common
                                          : interval_type(Unit::day, *common == date ? Unit::day : Unit::second));
}

Term arithmetic(Call& call) {
  const auto is_of_time = [](const Term& operand) {
    return is_temporal(operand.type.scalar) || is_interval(operand.type.scalar);
  };
  return std::any_of(call.arguments.begin(), call.arguments.end(), is_of_time) ? on_times(call) : on_numbers(call);
}

Outcome with_sign(const Row& row) {
  if (row.name == "positive") return row[0];
  if (is_floating(row.result.scalar)) return row.name == "abs" ? std::abs(row.real(0)) : -row.real(0);
  return row.name == "abs" && row[0].units() > 0 ? row[0].units() : -row[0].units();
}

Term signed_operand(Call& call) {
  return is_interval(call.type(0).scalar) || fit_to("number", call) ? call.computed(with_sign, call.type(0))
                                                                    : call.mismatch();
}

Term on_bits(Call& call) {
  if (!is_integer(call.type(0).scalar)) return call.mismatch();
  return typed(call.spelled(call.name == "~"   ? "(~ $1)"
                            : call.name == "^" ? "xor($1, $2)"
                                               : "($1 " + call.name + " $2)",
                            call.type(0)));
}

/// As in Java, the distance counts modulo the width, and bits that leave it are lost.
Outcome shifted_bits(const Row& row) {
  const bool is_long = row.result == int64;
  const auto distance = static_cast<unsigned>(row.integer(1)) % (is_long ? 64U : 32U);
  const std::uint64_t bits = static_cast<std::uint64_t>(row.integer(0)) & (is_long ? UINT64_MAX : UINT32_MAX);
  if (row.name == ">>" || row.name == "shiftright") return row.integer(0) >> distance;
  const std::uint64_t result = row.name == "<<" || row.name == "shiftleft" ? bits << distance : bits >> distance;
  return is_long ? static_cast<std::int64_t>(result) : static_cast<std::int32_t>(result);
}

}  // namespace

void narrow_literals(Call& call) {
  for (std::size_t i = 0; i < 2; ++i) {
    Term& operand = call.arguments[i];
    if (!operand.is_literal || !is_integer(operand.type.scalar) || operand.type == int8 ||
        call.type(1 - i).id() != TypeId::decimal)
      continue;
    const Digits number = digits_of(operand.constant.value_or(0).units(), 0);
    operand = call.translator.cast(
        operand, decimal(std::max(1, static_cast<int>(std::ssize(number.digits) + number.exponent)), 0));
  }
}

Forms arithmetic_forms() {
  constexpr std::string_view shifts = "<< >> >>> shiftleft shiftright shiftrightunsigned";
  return {
      {"+ - * / % div mod pmod try_add try_subtract try_multiply try_divide try_mod", "any, any", arithmetic},
      {"negative positive abs", "any", signed_operand},
      {"& | ^", "same, same", on_bits},
      {"~", "any", on_bits},
      {shifts, "int!, int -> int", shifted_bits},
      {shifts, "bigint!, int -> bigint", shifted_bits},
      {shifts, "int, int -> int", shifted_bits},
  };
}

}}}}  // namespace widen
