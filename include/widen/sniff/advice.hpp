// Advice: the options that would read an input as its maker meant it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/base/options.hpp"
#include "widen/types/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Advice {
  Path path{};            ///< Of the column that it is about; empty if it is about the whole input.
  std::string message{};  ///< What was seen.
  /// Each removes the cause, if all its settings are given. With none, the advice is only a warning.
  std::vector<Recipe> choices{};
  bool is_proved = false;       ///< The input proves the one choice, so sniffing takes it.
  bool may_be_misread = false;  ///< As things stand, a value may get another meaning than its maker's.
  bool is_taken = false;        ///< Sniffing has taken it.
  Recipe meanwhile{};           ///< What sniffing sets while it is open, so that no value is misread.

  /// `weight: "NA" stands for null; try -o 'nullValue[weight]=NA'`. The options are quoted for a POSIX shell.
  std::string to_string() const;

  friend bool operator==(const Advice&, const Advice&) = default;
};

namespace detail {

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

}  // namespace detail

#ifdef WIDEN_HAS_DEFINITIONS
namespace detail {

/// An Advice's text, less its column.
inline std::string advice_text(const Advice& advice) {
  std::vector<std::string> choices;
  for (const Recipe& choice : advice.choices) {
    std::vector<std::string> flags;
    flags.reserve(choice.size());
    for (const Setting& setting : choice) flags.push_back("-o " + shell_word(setting.to_string()));
    choices.push_back(join_text(flags, " "));
  }
  return printable(advice.message +
                   (choices.empty()   ? ""
                    : advice.is_taken ? "; took "
                                      : "; try ") +
                   join_text(choices, " or "));
}

}  // namespace detail

WIDEN_API std::string Advice::to_string() const {
  return (path.empty() ? "" : printable(path_text(path)) + ": ") + detail::advice_text(*this);
}
#endif

}}  // namespace widen
