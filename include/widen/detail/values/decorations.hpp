// What may stand around the digits of a number: a currency, and the ways of accountants to write a minus.
#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct BareNumber {
  std::string_view digits;  ///< They include the point and the separators of thousands.
  std::string_view currency{};
  bool is_negative = false;
  bool is_accounting = false;  ///< Its sign is not a hyphen before the digits.
  char minus = '\0';  ///< This is `-` before the digits, `(` around them, `>` for a hyphen behind them, or NUL.
  bool is_currency_apart = false;
};

/// Takes the decorations off a number, from the outside in.
class Undecorator {
 public:
  explicit Undecorator(std::string_view text) : bare_{text} {}

  template <class Currencies>
  std::optional<BareNumber> run(const Currencies& currencies) {
    std::string_view& rest = bare_.digits;
    // An export puts an apostrophe before a minus, so that no spreadsheet takes the cell for a formula.
    const bool is_guarded = rest.starts_with("'-") && take("'", "");
    take_sign();
    const bool has_gap = bare_.minus == '-' && take(" ", "");
    if (!rest.empty() && !(is_digit(rest.front()) && is_digit(rest.back()))) take_one_of(currencies);
    bare_.is_accounting = bare_.is_accounting || is_guarded;
    // The accounting format of spreadsheets shows a zero as `$ -`.
    if (!bare_.currency.empty() && rest == "-" && !bare_.is_negative)
      return BareNumber{"0", bare_.currency, false, true};
    if (rest.empty() || !is_digit(rest.back()) || (!is_digit(rest[0]) && rest[0] != '.' && rest[0] != ',') ||
        (has_gap && bare_.currency.empty()))
      return std::nullopt;
    return bare_;
  }

 private:
  WIDEN_INLINE bool take(std::string_view front, std::string_view back) {
    std::string_view& rest = bare_.digits;
    if (rest.size() <= front.size() + back.size() || !rest.starts_with(front) || !rest.ends_with(back)) return false;
    rest = rest.substr(front.size(), rest.size() - front.size() - back.size());
    return true;
  }

  void take_sign() {
    if (bare_.is_negative || bare_.is_accounting) return;
    const std::string_view rest = bare_.digits;
    // Without a fraction it may be a telephone number.
    bare_.is_accounting = rest.find_first_of(".,") != std::string_view::npos && (take("+ ", "") || take("+", ""));
    if (bare_.is_accounting || rest.find_first_of("0123456789") == std::string_view::npos) return;
    bare_.minus = take("(", ")") ? '(' : take("", "-") ? '>' : take("-", "") ? '-' : '\0';
    bare_.is_negative = bare_.minus != '\0' || take("\xE2\x88\x92", "");
    bare_.is_accounting = bare_.is_negative && bare_.minus != '-';
  }

  template <class Currencies>
  void take_one_of(const Currencies& currencies) {
    const char first = bare_.digits.front();
    const char last = bare_.digits.back();
    for (const std::string_view currency : currencies) {
      if ((currency.empty() || currency.front() == first || currency.back() == last) && take_currency(currency)) return;
    }
  }

  bool take_currency(std::string_view currency) {
    const bool leads = take(currency, "");
    if (!leads && !take("", currency)) return false;
    bare_.currency = currency;
    for (const std::string_view space : {" ", "\xC2\xA0", "\xE2\x80\xAF"}) {
      while (take(leads ? space : "", leads ? "" : space)) bare_.is_currency_apart = true;
    }
    take_sign();
    return true;
  }

  BareNumber bare_;
};

/// Takes off one sign and one of the currencies, in any order: `-$4`, `$(4.00)`, `4,00- €`. It gives none unless digits
/// are left.
template <class Currencies>
std::optional<BareNumber> undecorated(std::string_view text, const Currencies& currencies) {
  return Undecorator(text).run(currencies);
}

/// Gives what stands before the `%` of a text, and none if it does not end in one or nothing stands before it.
inline std::optional<std::string_view> before_percent_sign(std::string_view text) {
  if (!text.ends_with('%')) return std::nullopt;
  text.remove_suffix(1);
  for (const std::string_view space : {" ", "\xC2\xA0", "\xE2\x80\xAF"}) {
    if (text.ends_with(space)) text.remove_suffix(space.size());
  }
  return text.empty() ? std::nullopt : std::optional(text);
}

/// Moves the point of a number two places to the left, and so changes no digit. The result has `.` as its point.
inline std::string hundredth_of(std::string_view number, char point) {
  const std::size_t end = std::min(number.find(point), number.size());
  const std::string_view before_point = number.substr(0, end);
  std::string whole = "000";
  std::copy_if(before_point.begin(), before_point.end(), std::back_inserter(whole), is_digit);
  whole.insert(whole.size() - 2, ".");
  whole.erase(0, std::min(whole.find_first_not_of('0'), whole.size() - 4));
  return (number.starts_with('-') ? "-" : "") + whole.append(number.substr(std::min(end + 1, number.size())));
}

}}}  // namespace widen
