// Numbers and other values in a given format: `format_number`, `format_string` and `to_number`.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "translator/decimals.hpp"
#include "translator/forms.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

constexpr std::int64_t most_decimals = 340;

Digits number_at(const Row& row, std::size_t at) {
  const Scalar type = row.types[at].scalar;
  return is_floating(type) ? digits_of(row.real(at)) : digits_of(row[at].units(), type.scale);
}

/// Spells a number without its sign, with this many decimals.
std::string fixed_text(Digits number, std::int64_t decimals, Rounding rounding, bool has_groups) {
  if (-number.exponent > decimals) {
    number = digits_of(units_of(number, decimals, rounding).value_or(0), 0);
    number.exponent -= decimals;
  }
  const auto count = static_cast<std::size_t>(decimals);
  std::string text = number.digits +
                     std::string(number.digits.empty() ? 0 : static_cast<std::size_t>(number.exponent + decimals), '0');
  text.insert(0, count + 1 - std::min(text.size(), count + 1), '0');
  std::size_t point = text.size() - count;
  if (count != 0) text.insert(point, ".");
  while (has_groups && point > 3) text.insert(point -= 3, ",");
  return text;
}

Outcome format_number(const Row& row) {
  if (row.integer(1) < 0) return std::nullopt;
  const std::int64_t decimals = std::min(row.integer(1), most_decimals);
  const bool is_real = is_floating(row.types[0].scalar);
  if (is_real && !std::isfinite(row.real(0)))
    return std::isnan(row.real(0)) ? "NaN" : row.real(0) < 0 ? "-\xE2\x88\x9E" : "\xE2\x88\x9E";
  Digits number = number_at(row, 0);
  if (is_real && -number.exponent > decimals) {
    // Here Java rounds the binary value, so 0.15 is no tie.
    std::array<char, 2 * most_decimals> room{};
    char* const end = std::to_chars(room.data(), room.data() + room.size(), row.real(0), std::chars_format::fixed,
                                    static_cast<int>(decimals))
                          .ptr;
    number = read_digits({room.data(), end}).value_or(number);
  }
  return (number.is_negative ? "-" : "") + fixed_text(number, decimals, Rounding::half_even, true);
}

/// Holds what stands behind a `%` of Java's formatter.
struct Specifier {
  std::size_t argument = 0;
  std::string flags{};
  std::size_t width = 0;
  std::optional<std::size_t> precision{};
  char letter = '\0';

  bool has(char flag) const { return flags.find(flag) != std::string::npos; }
};

Specifier take_specifier(std::string_view& text) {
  const auto take_count = [&text] {
    std::size_t count = 0;
    for (; !text.empty() && is_digit(text[0]); text.remove_prefix(1))
      count = std::min<std::size_t>(count * 10 + static_cast<std::size_t>(text[0] - '0'), INT32_MAX);
    return count;
  };
  const auto take = [&text](std::string_view marks) {
    const char mark = !text.empty() && marks.find(text[0]) != std::string_view::npos ? text[0] : '\0';
    text.remove_prefix(mark == '\0' ? 0 : 1);
    return mark;
  };
  Specifier specifier;
  if (const std::size_t end = text.find_first_not_of("0123456789");
      end < text.size() && text[end] == '$' && text[0] != '0') {
    specifier.argument = take_count();
    take("$");
  }
  while (const char flag = take("-+ 0,")) specifier.flags += flag;
  specifier.width = take_count();
  if (take(".") != '\0') specifier.precision = take_count();
  specifier.letter = take("sdfxXn%");
  return specifier;
}

/// Gives nothing for a value or a flag that Java refuses, or that widen lacks.
std::optional<std::string> converted(const Specifier& specifier, const Row& row, std::size_t at) {
  const Scalar type = row.types[at].scalar;
  const char letter = specifier.letter;
  if (letter == 's' || row[at].is_null()) {
    const bool is_plain = row[at].is_null() || type == string || type == boolean || is_number(type);
    if (!is_plain || (letter == 's' && specifier.flags.find_first_not_of('-') != std::string::npos))
      return std::nullopt;
    std::string text = letter == 'X' ? "NULL" : text_of(row[at], type);
    while (specifier.precision && count_characters(text) > *specifier.precision)
      text.resize(utf8_prefix(text, text.size() - 1).size());
    return text;
  }
  if (letter == 'f' ? !is_floating(type) : !is_integer(type) || specifier.precision) return std::nullopt;
  if (is_floating(type) && !std::isfinite(row.real(at)))
    return specifier.flags.empty() ? std::optional(text_of(row[at], type)) : std::nullopt;
  std::string sign;
  std::string digits;
  if (letter == 'x' || letter == 'X') {
    if (specifier.flags.find_first_not_of("-0") != std::string::npos) return std::nullopt;
    digits = digits_in_base(
        static_cast<std::uint64_t>(row.integer(at)) & low_bits(static_cast<std::size_t>(integer_bits(type))), 16);
    if (letter == 'x') digits = fold_case(digits);
  } else {
    const Digits number = number_at(row, at);
    sign = number.is_negative ? "-" : specifier.has('+') ? "+" : specifier.has(' ') ? " " : "";
    digits = fixed_text(number, letter == 'f' ? static_cast<std::int64_t>(specifier.precision.value_or(6)) : 0,
                        Rounding::half_up, specifier.has(','));
  }
  const std::size_t size = sign.size() + digits.size();
  return sign.append(specifier.has('0') ? std::max(specifier.width, size) - size : 0, '0') + digits;
}

Outcome format_string(const Row& row) {
  if (row[0].is_null()) return std::nullopt;
  std::string out;
  std::size_t next = 1;
  for (std::string_view rest = row.text(0); !rest.empty();) {
    const char first = rest[0];
    rest.remove_prefix(1);
    const Specifier specifier = first == '%' ? take_specifier(rest) : Specifier();
    if (first != '%' || specifier.letter == '%' || specifier.letter == 'n') {
      out += specifier.letter == 'n' ? '\n' : first;
      continue;
    }
    WIDEN_TRY(check_result_size(Int128{out.size()} + specifier.width + specifier.precision.value_or(0)));
    const std::size_t at = specifier.argument != 0 ? specifier.argument : next++;
    const bool is_sound = specifier.letter != '\0' && at < row.size() &&
                          (specifier.width != 0 || !(specifier.has('-') || specifier.has('0')));
    const std::optional<std::string> text = is_sound ? converted(specifier, row, at) : std::nullopt;
    if (!text)
      return lacking("the format " + cited(row.text(0)) + " for these arguments",
                     "Write %s, %d, %f or %x, each with an argument of its type");
    const std::string spaces(specifier.width - std::min(specifier.width, count_characters(*text)), ' ');
    out += specifier.has('-') ? *text + spaces : spaces + *text;
  }
  return out;
}

/// Holds a format of digits such as `S$9,990.00`. The others, with a trailing sign or brackets, are refused.
struct NumberFormat {
  bool has_sign = false;
  bool has_dollar = false;
  std::string whole{};
  std::string fraction{};

  Scalar type() const {
    const auto digits =
        whole.size() - static_cast<std::size_t>(std::count(whole.begin(), whole.end(), ',')) + fraction.size();
    return decimal(static_cast<int>(std::min<std::size_t>(digits, UINT8_MAX)), static_cast<int>(fraction.size()));
  }
};

Result<NumberFormat> read_number_format(std::string_view given) {
  std::string text = fold_case(given);
  std::replace(text.begin(), text.end(), 'g', ',');
  std::replace(text.begin(), text.end(), 'd', '.');
  NumberFormat format{text.starts_with('s')};
  format.has_dollar = text.substr(format.has_sign ? 1 : 0).starts_with('$');
  text.erase(0, (format.has_sign ? 1U : 0U) + (format.has_dollar ? 1U : 0U));
  format.whole = text.substr(0, text.find('.'));
  format.fraction = text.substr(std::min(format.whole.size() + 1, text.size()));
  const std::string& whole = format.whole;
  if (!whole.empty() && whole.find_first_not_of("09,") == std::string::npos && whole[0] != ',' && whole.back() != ',' &&
      whole.find(",,") == std::string::npos && format.fraction.find_first_not_of("09") == std::string::npos &&
      !text.ends_with('.') && format.type().precision <= max_decimal_precision)
    return format;
  return lacking("the format " + cited(given),
                 "Write it like S$9,990.00, or clean the text with regexp_replace and cast it");
}

/// Each group of digits may be as long as that of the format, and must be if that starts with a 0.
bool has_digits_of(std::string_view digits, std::string_view format) {
  while (true) {
    const std::string_view group = digits.substr(digits.rfind(',') + 1);
    const std::string_view wanted = format.substr(format.rfind(',') + 1);
    if (group.size() > wanted.size() || (wanted[0] == '0' && group.size() < wanted.size()) ||
        !std::all_of(group.begin(), group.end(), is_digit))
      return false;
    if (wanted.size() == format.size()) return group.size() == digits.size();
    digits.remove_suffix(std::min(group.size() + 1, digits.size()));
    format.remove_suffix(wanted.size() + 1);
  }
}

Outcome number_by_format(const Row& row) {
  WIDEN_ASSIGN(const NumberFormat* const format, row.remembered(row.text(1), read_number_format));
  std::string text(row.text(0));
  std::erase_if(text, is_space);
  const bool is_negative = format->has_sign && text.starts_with('-');
  if (is_negative || (format->has_sign && text.starts_with('+'))) text.erase(0, 1);
  const bool has_dollar = text.starts_with('$');
  if (has_dollar) text.erase(0, 1);
  const std::string whole = text.substr(0, text.find('.'));
  const std::string fraction = text.substr(std::min(whole.size() + 1, text.size()));
  const bool is_alike = has_dollar == format->has_dollar && has_digits_of(whole, format->whole) &&
                        fraction.size() <= format->fraction.size() &&
                        std::all_of(fraction.begin(), fraction.end(), is_digit) &&
                        (whole.size() == text.size() || !format->fraction.empty());
  std::erase(text, ',');
  const std::optional<Digits> number = is_alike ? read_digits((is_negative ? "-" : "") + text) : std::nullopt;
  if (number) return units_of(*number, row.result.scalar.scale, Rounding::half_up);
  return invalid_argument(cited(row.text(0)) + " does not fit the format " + cited(row.text(1)),
                          "Mend the format, or write try_to_number to get a null");
}

Term to_number(Call& call) {
  const std::optional<Value> text = call.translator.constant_of(call.arguments[1], string, call.name);
  const Result<NumberFormat> format = read_number_format(text ? text->text() : "");
  return format ? call.computed(number_by_format, format->type()) : call.translator.fail(format.error());
}

Term to_char(Call& call) {
  if (is_temporal(call.type(0).scalar)) return call.translator.call("date_format", call.arguments);
  return call.translator.fail(
      lacking(call.name + " of " + type_text(call.type(0)), "Write format_number or format_string"));
}

}  // namespace

Forms formatting_forms() {
  return {
      {"format_number", "number, int! -> string", format_number},
      {"format_string printf", "string, any... -> string", format_string, Nulls::are_passed},
      {"to_number try_to_number", "string, string", to_number},
      {"to_char to_varchar", "any, string", to_char},
  };
}

}}}}  // namespace widen
