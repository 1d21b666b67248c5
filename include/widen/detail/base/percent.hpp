// Percent-encoding, as in key=value folders and in the paths of a Delta log.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_code =
        text[at] == '%' && at + 2 < text.size() && hex_value(text[at + 1]) >= 0 && hex_value(text[at + 2]) >= 0;
    out += is_code ? static_cast<char>(hex_value(text[at + 1]) * 16 + hex_value(text[at + 2])) : text[at];
    at += is_code ? 2 : 0;
  }
  return out;
}

/// Decodes a value of a web form, in which a plus stands for a space.
inline std::string form_decoded(std::string text) {
  std::replace(text.begin(), text.end(), '+', ' ');
  return percent_decoded(text);
}

/// Encodes all but ASCII letters, digits and the characters that are `kept`.
inline std::string percent_encoded(std::string_view text, std::string_view kept) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = is_letter(c) || is_digit(c) || kept.find(c) != std::string_view::npos;
    out += is_plain ? std::string{c} : std::string{'%', digits[byte >> 4U], digits[byte & 15U]};
  }
  return out;
}

}}}  // namespace widen
