// When a name needs backticks in DDL.
#pragma once

#include <algorithm>
#include <string>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

inline std::string ddl_name(const std::string& name) {
  if (!name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_word_character)) return name;
  std::string out = "`";
  for (const char c : name) out.append(c == '`' ? 2 : 1, c);
  return out + "`";
}

}}}  // namespace widen
