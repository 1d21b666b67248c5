// Advice as text, with options that can be pasted into a shell.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/types/ddl_names.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_word_character(c) || std::string_view("=.,:/-").find(c) != std::string_view::npos;
  };
  if (std::all_of(text.begin(), text.end(), is_plain)) return text;
  if (printable(text) != text) {
    // The word is shown on a terminal, and must still give these very bytes when it is pasted.
    std::string word = "$'";
    for (const char c : text) {
      const auto byte = static_cast<unsigned char>(c);
      const auto digit = [byte](unsigned shift) { return static_cast<char>('0' + (byte >> shift & 7U)); };
      word += is_plain(c) ? std::string{c} : std::string{'\\', digit(6), digit(3), digit(0)};
    }
    return word + "'";
  }
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

/// Gives some choices as flags of the command.
inline std::string flags_of(const std::vector<Recipe>& choices) {
  std::vector<std::string> texts;
  for (const Recipe& choice : choices) {
    std::vector<std::string> flags;
    flags.reserve(choice.size());
    for (const Setting& setting : choice) flags.push_back("-o " + shell_word(setting.to_string()));
    texts.push_back(join_text(flags, " "));
  }
  return join_text(texts, " or ");
}

/// An Advice's text, less its column.
inline std::string advice_text(const Advice& advice) {
  return printable(advice.message +
                   (advice.choices.empty() ? ""
                    : advice.is_taken      ? "; took "
                                           : "; try ") +
                   flags_of(advice.choices));
}

}}}  // namespace widen
