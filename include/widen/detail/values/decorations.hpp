// What may stand around the digits of a number: a currency, and the ways of accountants to write a minus.
#pragma once

#include <optional>
#include <string_view>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct BareNumber {
  std::string_view digits;  ///< They include the point and the separators of thousands.
  std::string_view currency{};
  bool is_negative = false;
  bool is_accounting = false;  ///< Its sign is not a hyphen before the digits.
};

/// Takes off one sign and one of the currencies, in any order: `-$4`, `$(4.00)`, `4,00- €`. It gives none unless digits
/// are left.
template <class Currencies>
std::optional<BareNumber> undecorated(std::string_view text, const Currencies& currencies) {
  BareNumber bare{text};
  std::string_view& rest = bare.digits;
  const auto take = [&rest](std::string_view front, std::string_view back) {
    if (rest.size() <= front.size() + back.size() || !rest.starts_with(front) || !rest.ends_with(back)) return false;
    rest = rest.substr(front.size(), rest.size() - front.size() - back.size());
    return true;
  };
  const auto take_sign = [&] {
    if (bare.is_negative || bare.is_accounting) return;
    // Without a fraction it may be a telephone number.
    bare.is_accounting = rest.find_first_of(".,") != std::string_view::npos && (take("+ ", "") || take("+", ""));
    if (bare.is_accounting) return;
    bare.is_accounting = take("(", ")") || take("\xE2\x88\x92", "") || take("", "-");
    bare.is_negative = bare.is_accounting || take("-", "");
  };
  take_sign();
  for (const std::string_view currency : currencies) {
    if (rest.empty() || (is_digit(rest.front()) && is_digit(rest.back()))) break;
    const bool leads = take(currency, "");
    if (!leads && !take("", currency)) continue;
    bare.currency = currency;
    for (const std::string_view space : {" ", "\xC2\xA0", "\xE2\x80\xAF"}) take(leads ? space : "", leads ? "" : space);
    take_sign();
    break;
  }
  if (rest.empty() || !is_digit(rest.back()) || (!is_digit(rest[0]) && rest[0] != '.' && rest[0] != ','))
    return std::nullopt;
  return bare;
}

}}}  // namespace widen
