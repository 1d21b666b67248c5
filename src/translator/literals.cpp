// The types and values of the literals for numbers and intervals.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "translator/binder.hpp"
#include "translator/decimals.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/values/date_time.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

std::optional<Term> exact_literal(const Digits& number, std::int64_t scale, std::initializer_list<Scalar> types) {
  const std::optional<Int128> units =
      scale <= max_decimal_precision ? units_of(number, scale, Rounding::half_up) : std::nullopt;
  if (!units) return std::nullopt;
  const auto digits = static_cast<int>(std::ssize(number.digits) + number.exponent + scale);
  for (const Scalar type : types) {
    const Scalar own = type.id == TypeId::decimal
                           ? decimal(std::max({digits, static_cast<int>(scale), 1}), static_cast<int>(scale))
                           : type;
    if (fits(*units, own)) return constant_term(*units, own);
  }
  return std::nullopt;
}

std::optional<Term> read_number_literal(std::string_view text) {
  const std::string_view written = text.substr(0, text.find_last_of("0123456789.") + 1);
  const std::string_view suffix = text.substr(written.size());
  const std::optional<Digits> number = read_digits(written);
  if (!number) return std::nullopt;
  const std::size_t mark = std::min(written.find('e'), written.size());
  if (suffix == "d" || suffix == "f" || (suffix.empty() && mark != written.size())) {
    const Scalar type = suffix == "f" ? float32 : float64;
    const double real = real_of(*number, type);
    return std::isfinite(real) ? std::optional(constant_term(real, type)) : std::nullopt;
  }
  const bool is_whole = written.find_first_of(".e") == std::string_view::npos;
  if (is_whole && suffix.empty()) return exact_literal(*number, 0, {int32, int64, decimal(1, 0)});
  if (is_whole && (suffix == "y" || suffix == "s" || suffix == "l"))
    return exact_literal(*number, 0, {suffix == "y" ? int8 : suffix == "s" ? int16 : int64});
  if (!suffix.empty() && suffix != "bd") return std::nullopt;
  // The zeros at the end count, so the scale is that of a 1 in the place of the last digit.
  std::string last_digit(written);
  last_digit[written.find_last_of("0123456789", mark - 1)] = '1';
  return exact_literal(*number, std::max<std::int64_t>(0, -read_digits(last_digit).value_or(Digits()).exponent),
                       {decimal(1, 0)});
}

std::size_t unit_named(std::string name) {
  if (name.ends_with('s')) name.pop_back();
  return static_cast<std::size_t>(std::find(interval_units.begin(), interval_units.end(), name) -
                                  interval_units.begin());
}

/// Turns `'1 10:30' DAY TO MINUTE` into a count and a unit in turn.
Path spread_over_units(std::string text, std::size_t first, std::size_t last) {
  const std::string sign = text.starts_with('-') ? "-" : "";
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '-' || c == ':'; }, ' ');
  const std::vector<std::string> counts = split_text(trim(text), ' ');
  Path parts;
  for (std::size_t i = 0;
       last <= static_cast<std::size_t>(Unit::second) && first + counts.size() == last + 1 && i < counts.size(); ++i)
    parts.insert(parts.end(), {sign + counts[i], std::string(interval_units[first + i])});
  return parts;
}

}  // namespace

Term Binder::number_literal(const std::string& text) {
  std::optional<Term> term = read_number_literal(text);
  if (!term)
    return fail(usage_error(errors::parse_syntax_error,
                            cited(text) + " is no number of its type, or has over 38 digits",
                            "Write it as a string, or with an exponent for a DOUBLE"));
  term->is_literal = true;
  return *std::move(term);
}

Term Binder::interval_literal(const Expression& literal) {
  Path parts = literal.names;
  if (!literal.text.empty())
    parts = parts.size() == 2 ? spread_over_units(parts[0], unit_named(parts[1]), unit_named(literal.text)) : Path();
  std::optional<Type> type = parts.empty() || parts.size() % 2 != 0 ? std::nullopt : std::optional(Type());
  Int128 total = 0;
  for (std::size_t i = 0; type && i < parts.size(); i += 2) {
    // A week counts as days, and the smallest two units as seconds.
    constexpr std::array<std::pair<Unit, std::int64_t>, 3> others{
        {{Unit::day, 7 * micros_per_day}, {Unit::second, 1000}, {Unit::second, 1}}};
    const std::size_t found = std::min(unit_named(parts[i + 1]), interval_units.size() - 1);
    const auto [unit, size] = found > static_cast<std::size_t>(Unit::second)
                                  ? others[found - 6]
                                  : std::pair(static_cast<Unit>(found), size_of(static_cast<Unit>(found)));
    const std::optional<Digits> count = unit_named(parts[i + 1]) == found ? read_digits(trim(parts[i])) : std::nullopt;
    const int decimals = size == micros_per_second ? 6 : 0;
    const bool is_whole = count && (decimals != 0 || count->exponent >= 0);
    const Int128 units =
        is_whole ? units_of(*count, decimals, Rounding::toward_zero).value_or(too_many_units) : too_many_units;
    type = fits(units, int64) ? common_type(*type, interval_type(unit, unit), Promotion::of_numbers) : std::nullopt;
    if (type) total += decimals != 0 ? units : units * size;
    if (type && !fits(total, type->scalar)) type = std::nullopt;
  }
  if (type) return constant_term(total, *type);
  return fail(usage_error(errors::parse_syntax_error,
                          "widen cannot read the interval " + cited(join_text(literal.names, " ")),
                          "Write it like INTERVAL 2 DAYS 3 HOURS, with years and months in an interval of their own"));
}

}}}}  // namespace widen
