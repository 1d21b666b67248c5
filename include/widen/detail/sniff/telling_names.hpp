// Names of columns that speak against a conversion. No name ever speaks for one.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "widen/detail/base/text.hpp"
#include "widen/detail/values/clues.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the last word of a name in small letters: `version` for `appVersion`, `app_version` and `Version No.`.
inline std::string last_word_of(std::string_view name) {
  while (true) {
    while (!name.empty() && !is_letter(name.back()) && is_ascii(name.back())) name.remove_suffix(1);
    std::size_t begin = name.size();
    const auto is_capital = [&](std::size_t at) { return name[at] != lower(name[at]); };
    while (begin != 0 && is_letter(name[begin - 1]) &&
           !(begin < name.size() && is_capital(begin) && !is_capital(begin - 1)))
      --begin;
    std::string word = fold_case(name.substr(begin));
    if (begin == 0 || (word != "no" && word != "nr" && word != "number")) return word;
    name = name.substr(0, begin);
  }
}

inline bool names_versions(std::string_view name) {
  constexpr std::array<std::string_view, 8> words{"version", "versions", "ver",      "release",
                                                  "build",   "revision", "firmware", "versie"};
  return bit_among(words, last_word_of(name)) != 0;
}

inline bool names_codes(std::string_view name) {
  constexpr std::array<std::string_view, 11> words{"code",    "codes",  "id",        "ids", "sku", "chapter",
                                                   "section", "clause", "paragraph", "icd", "wbs"};
  return bit_among(words, last_word_of(name)) != 0 || names_versions(name);
}

inline bool names_birthdays(std::string_view name) {
  const std::string folded = fold_case(name);
  const std::string word = last_word_of(name);
  return word == "born" || word == "dob" || folded.find("birth") != std::string::npos ||
         folded.find("geburt") != std::string::npos || folded.find("naissance") != std::string::npos ||
         folded.find("nacimiento") != std::string::npos;
}

}}}  // namespace widen
