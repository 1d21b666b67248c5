// A form of a value that is equal when the meaning is. It shares no code with the classifier, which it judges.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class MeaningCursor {
 public:
  explicit MeaningCursor(std::string_view text) : rest_(text) {}
  bool at_end() const { return rest_.empty(); }

  bool take_one_of(std::string_view characters) {
    if (at_end() || characters.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string digits(std::size_t most = SIZE_MAX) {
    const std::string_view run = rest_.substr(0, std::min(rest_.find_first_not_of("0123456789"), most));
    rest_.remove_prefix(run.size());
    return std::string(run);
  }

  /// Exactly so many digits, or -1.
  int number(std::size_t count) {
    const std::string run = digits(count);
    return run.size() == count ? std::stoi(run) : -1;
  }

 private:
  std::string_view rest_;
};

/// digits * 10^exponent, with no zero at either end of the digits.
struct ExactNumber {
  bool negative = false;
  std::string digits;
  long long exponent = 0;

  static std::optional<ExactNumber> read(std::string_view text) {
    MeaningCursor at(text);
    ExactNumber out{at.take_one_of("-"), at.digits()};
    // Zeros in front make a code, which must stay as it is.
    if (out.digits.size() > 1 && out.digits[0] == '0') return std::nullopt;
    const std::string fraction = at.take_one_of(".") ? at.digits() : "";
    out.digits += fraction;
    if (at.take_one_of("eE")) {
      const bool down = !at.take_one_of("+") && at.take_one_of("-");
      const std::string power = at.digits();
      if (power.empty()) return std::nullopt;
      out.exponent = std::min(std::strtoll(power.c_str(), nullptr, 10), 1LL << 50U) * (down ? -1 : 1);
    }
    if (!at.at_end() || out.digits.empty()) return std::nullopt;
    out.exponent -= static_cast<long long>(fraction.size());
    out.digits.erase(0, out.digits.find_first_not_of('0'));
    for (; out.digits.ends_with('0'); out.digits.pop_back()) ++out.exponent;
    return out.digits.empty() ? ExactNumber{} : out;
  }

  std::string text() const { return (negative ? "-" : "") + digits + "e" + std::to_string(exponent); }
  friend bool operator==(const ExactNumber&, const ExactNumber&) = default;
};

/// A fraction that is a double printed with up to 17 digits means that double.
inline std::string number_meaning(const ExactNumber& number) {
  if (number.exponent >= 0 || number.digits.size() > 17) return number.text();
  const double value = std::strtod(number.text().c_str(), nullptr);
  std::array<char, 40> printed{};
  std::snprintf(printed.data(), printed.size(), "%.*e", static_cast<int>(number.digits.size()) - 1, value);
  if (ExactNumber::read(printed.data()) != number) return number.text();
  *std::to_chars(printed.data(), &printed.back(), value, std::chars_format::scientific).ptr = '\0';
  return ExactNumber::read(printed.data()).value_or(number).text();
}

inline std::optional<std::string> date_time_meaning(std::string_view text) {
  MeaningCursor at(text);
  const auto two_after = [&](std::string_view marks) { return at.take_one_of(marks) ? at.number(2) : -1; };
  const int year = at.number(4);
  const int month = two_after("-");
  const int day = two_after("-");
  if (year < 0 || month < 0 || day < 0) return std::nullopt;
  const std::chrono::year_month_day civil = std::chrono::year(year) / month / day;
  if (!civil.ok()) return std::nullopt;
  long long seconds = std::chrono::sys_days(civil).time_since_epoch().count() * 86'400LL;
  if (at.at_end()) return "moment " + std::to_string(seconds);
  const int hour = two_after("T ");
  const int minute = two_after(":");
  if (hour < 0 || minute < 0) return std::nullopt;
  seconds += hour * 3600 + minute * 60 + std::max(two_after(":"), 0);
  std::string fraction = at.take_one_of(".") ? "." + at.digits() : "";
  while (fraction.ends_with('0') || fraction == ".") fraction.pop_back();
  const bool is_zoned = !at.at_end();
  if (is_zoned && !at.take_one_of("Z")) {
    const int sign = at.take_one_of("-") ? -1 : at.take_one_of("+") ? 1 : 0;
    const int hours = at.number(2);
    at.take_one_of(":");
    seconds -= sign * (hours * 3600LL + std::max(at.number(2), 0) * 60LL);
  }
  if (!at.at_end()) return std::nullopt;
  return "moment " + std::to_string(seconds) + fraction + (is_zoned ? " UTC" : "");
}

inline std::string meaning(std::string_view written) {
  const std::string_view text = trim(written);
  if (const std::optional<ExactNumber> number = ExactNumber::read(text)) return "number " + number_meaning(*number);
  if (std::optional<std::string> date_time = date_time_meaning(text)) return *std::move(date_time);
  for (const char* truth : {"true", "false"}) {
    if (equal_ignoring_case(text, truth)) return truth;
  }
  return "text " + std::string(text) + (text == "Inf" || text == "-Inf" ? "inity" : "");
}

}}}  // namespace widen
