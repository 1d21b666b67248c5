// Comparing and splitting names and other short text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "widen/detail/base/utf8.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_space(char c) { return is_blank(c) || is_line_end(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }

/// Changes only the letters of ASCII.
inline std::string in_capitals(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(), upper);
  return text;
}

/// Gives the value of a hexadecimal digit, or -1 for any other character.
constexpr int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : -1;
}

constexpr std::string_view trim_front(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim_back(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trim_back(trim_front(text)); }

constexpr bool is_bracketed(std::string_view text) { return trim(text).starts_with('[') && trim(text).ends_with(']'); }

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}

/// Counts the characters of UTF-8 text.
inline std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_continuation));
}

/// The small letter of a Latin, Greek or Cyrillic capital.
constexpr std::uint32_t small_letter(std::uint32_t c) {
  const auto within = [c](std::uint32_t first, std::uint32_t last) { return c >= first && c <= last; };
  if (within('A', 'Z') || (within(0xC0, 0xDE) && c != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F)) {
    return c + 0x20;
  }
  if (within(0x400, 0x40F)) return c + 0x50;
  if (within(0x100, 0x12F) || within(0x132, 0x137) || within(0x14A, 0x177) || within(0x1E00, 0x1E95) ||
      within(0x1EA0, 0x1EFF)) {
    return c | 1U;
  }
  if (within(0x139, 0x148) || within(0x179, 0x17E)) return c + (c & 1U);
  return c;
}

/// Gives a key that is equal for names that differ only in letter case.
inline std::string fold_case(std::string_view name) {
  const std::string_view ascii(name.begin(), std::find_if_not(name.begin(), name.end(), is_ascii));
  std::string folded(ascii);
  for (char& c : folded) c = lower(c);
  name.remove_prefix(ascii.size());
  while (!name.empty()) {
    const CodePoint point = first_code_point(name);
    if (point.size == 0) {
      folded += name.front();
    } else {
      append_utf8(folded, small_letter(point.value));
    }
    name.remove_prefix(std::max<std::size_t>(point.size, 1));
  }
  return folded;
}

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

template <class T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

/// Hands out names that differ in more than letter case: `a`, `a_2`, `a_3`.
class UniqueNames {
 public:
  bool reserve(std::string_view name) { return next_suffix_.try_emplace(fold_case(name), 2).second; }

  bool is_taken(std::string_view name) const { return next_suffix_.contains(fold_case(name)); }

  std::string take(const std::string& name) {
    if (reserve(name)) return name;
    const std::string folded = fold_case(name);
    while (true) {
      std::string numbered = name + "_" + std::to_string(next_suffix_[folded]++);
      if (reserve(numbered)) return numbered;
    }
  }

 private:
  TextMap<std::size_t> next_suffix_;
};

template <class Letters, class Equal>
std::size_t edit_distance(const Letters& a, const Letters& b, Equal are_equal) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const auto& letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (are_equal(letter, b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

/// Counts the edits of single bytes between two names, whose letter case makes no difference.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  return edit_distance(a, b, [](char x, char y) { return lower(x) == lower(y); });
}

/// The candidate that `name` is most likely a misspelling of; empty when there are none.
inline std::string nearest(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr std::size_t compared = 100;  // The distance is quadratic, and names come from the input.
  std::string best;
  std::size_t least = SIZE_MAX;
  for (const std::string& candidate : candidates) {
    const std::size_t distance =
        edit_distance(name.substr(0, compared), std::string_view(candidate).substr(0, compared));
    if (distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

inline std::string counted(std::uint64_t count, const std::string& thing) {
  return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

inline std::string join_text(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
  }
  return text;
}

inline std::vector<std::string> split_text(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

}}}  // namespace widen
