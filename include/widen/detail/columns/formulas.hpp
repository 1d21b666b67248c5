// Tells the texts that a spreadsheet would run when it opens a CSV file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether it is a reference to a cell, such as `B12` or `$B$12`.
inline bool names_a_cell(std::string_view word) {
  const std::size_t digits = word.find_first_of("0123456789");
  const auto letters = std::count_if(word.begin(), word.end(), is_letter);
  return letters >= 1 && letters <= 3 && digits < word.size() &&
         word.find_first_not_of("0123456789", digits) == std::string_view::npos;
}

/// A text that begins with `=` is a formula. Telephone numbers, handles and the items of lists begin with `+`, `-` or
/// `@` too, so such a text is one only if it calls a function or a program, names a cell, or calculates.
inline bool is_formula(std::string_view text) {
  text = trim_front(text);
  if (text.size() < 2) return false;
  if (text[0] == '=' || text.starts_with("＝")) return true;
  if (!is_among(text[0], '+', '-', '@')) return false;
  if (text.find('|') != std::string_view::npos) return true;
  const auto is_operator = [](char c) { return std::string_view("+-@*/^&=<>,;(").find(c) != std::string_view::npos; };
  const auto is_in_word = [](char c) {
    return is_letter(c) || is_digit(c) || is_among(c, '.', '_', '$') || !is_ascii(c);
  };
  bool has_prose = text[0] == '@';
  bool computes = false;
  for (std::size_t at = 1, end = 0; at < text.size(); at = std::max(end, at + 1)) {
    for (end = at; end < text.size() && is_in_word(text[end]);) ++end;
    const std::string_view word = text.substr(at, end - at);
    const std::string_view rest = text.substr(end);
    const bool is_name = word.find_first_not_of("0123456789.") != std::string_view::npos;
    const bool is_operand = is_name && is_operator(trim_back(text.substr(0, at)).back());
    if (is_name && (is_operand ? trim_front(rest) : rest).starts_with('(')) return true;
    if (text[at] == '!' && at + 1 < text.size() && is_in_word(text[at + 1]) && !is_space(text[at - 1])) return true;
    has_prose = has_prose || (is_name && !names_a_cell(word));
    computes = computes || is_name || is_among(text[at], '+', '*', '^', '&');
  }
  return computes && !has_prose;
}

}}}  // namespace widen
