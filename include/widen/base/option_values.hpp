// Reading the text of an option into its field.
#pragma once

#include <array>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Empty when the text was taken; otherwise what was expected.
using Expectation = std::string;

inline constexpr std::array<std::string_view, 8> format_names{"csv",  "json", "xml",  "parquet",
                                                              "avro", "orc",  "text", "binaryFile"};
inline constexpr std::array<std::string_view, 3> clean_source_names{"OFF", "MOVE", "DELETE"};
inline constexpr std::array<std::string_view, 3> parse_mode_names{"PERMISSIVE", "DROPMALFORMED", "FAILFAST"};
inline constexpr std::array<std::string_view, 5> evolution_mode_names{"addNewColumns", "addNewColumnsWithTypeWidening",
                                                                      "rescue", "failOnNewColumns", "none"};

template <class Choice, std::size_t Count>
Expectation read_choice(std::string_view text, const std::array<std::string_view, Count>& names, Choice& field) {
  for (std::size_t i = 0; i < Count; ++i) {
    if (!equal_ignoring_case(text, names[i])) continue;
    field = static_cast<Choice>(i);
    return {};
  }
  return "one of " + join_text({names.begin(), names.end()}, ", ");
}

inline Expectation read_value(std::string_view text, bool& field) {
  return read_choice(text, std::array<std::string_view, 2>{"false", "true"}, field);
}
inline Expectation read_value(std::string_view text, FileFormat& field) {
  return read_choice(text, format_names, field);
}
inline Expectation read_value(std::string_view text, ParseMode& field) {
  return read_choice(text, parse_mode_names, field);
}
inline Expectation read_value(std::string_view text, EvolutionMode& field) {
  return read_choice(text, evolution_mode_names, field);
}

inline Expectation read_value(std::string_view text, CleanSource& field) {
  return read_choice(text, clean_source_names, field);
}
inline Expectation read_value(std::string_view text, WidenBy& field) {
  return read_choice(text, std::array<std::string_view, 2>{"metadata", "rewrite"}, field);
}
inline Expectation read_value(std::string_view text, JsonEngine& field) {
  return read_choice(text, std::array<std::string_view, 2>{"lane", "simdjson"}, field);
}

/// `10 seconds`, `1 day`, `500ms`, `2h`.
inline Expectation read_value(std::string_view text, std::chrono::milliseconds& field) {
  struct Unit {
    std::string_view symbol;
    std::string_view word;
    std::chrono::milliseconds length;
  };
  using namespace std::chrono;
  constexpr std::array<Unit, 6> units{{{"ms", "millisecond", 1ms},
                                       {"s", "second", 1s},
                                       {"m", "minute", 1min},
                                       {"h", "hour", 1h},
                                       {"d", "day", days(1)},
                                       {"w", "week", weeks(1)}}};
  constexpr milliseconds longest = days(36'500);
  std::uint32_t count = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  const std::string name = fold_case(trim(text.substr(static_cast<std::size_t>(rest - text.data()))));
  for (const Unit& unit : units) {
    const bool is_meant = name == unit.symbol || name == unit.word || name == std::string(unit.word) + "s";
    if (failure != std::errc{} || !is_meant || unit.length * count > longest) continue;
    field = unit.length * count;
    return {};
  }
  return "a length of time, such as 10 seconds or 30 days";
}

inline Expectation read_value(std::string_view text, std::string& field) {
  field = text;
  return {};
}

inline Expectation read_value(std::string_view text, std::vector<std::string>& field) {
  field = split_text(text, ',');
  return {};
}

/// A whole number, which may end in k, m, g or t (powers of 1024) and b.
inline Expectation read_value(std::string_view text, std::uint64_t& field) {
  std::uint64_t number = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string_view unit = trim(text.substr(static_cast<std::size_t>(rest - text.data())));
  if (!unit.empty() && lower(unit.back()) == 'b') unit.remove_suffix(1);
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(lower(unit.front())) + 1;
  if (failure != std::errc{} || unit.size() > 1 || (power == 0 && !unit.empty()) ||
      number > UINT64_MAX >> (10 * power)) {
    return "a whole number, such as 500 or 10g";
  }
  field = number << (10 * power);
  return {};
}

/// Shells make tabs and line ends hard to type, so `\t`, `\n` and `\r` stand for them.
inline std::string unescape_controls(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escaped = text[at] == '\\' && at + 1 < text.size();
    const std::size_t which = escaped ? std::string_view("tnr\\").find(text[at + 1]) : std::string_view::npos;
    if (which == std::string_view::npos) {
      out += text[at];
    } else {
      out += "\t\n\r\\"[which];
      ++at;
    }
  }
  return out;
}

inline Expectation read_value(std::string_view text, char& field) {
  const std::string character = unescape_controls(text);
  if (character.size() > 1) return "one ASCII character, or nothing";
  field = character[0];
  return {};
}

/// `1950-2049`
inline Expectation read_value(std::string_view text, YearRange& field) {
  const auto year = [text](std::size_t at, unsigned& out) {
    return std::from_chars(text.data() + at, text.data() + at + 4, out).ptr == text.data() + at + 4;
  };
  YearRange range;
  if (text.size() != 9 || text[4] != '-' || !year(0, range.first) || !year(5, range.last) ||
      range.last - range.first > 99)
    return "a range of up to 100 years, such as 1950-2049";
  field = range;
  return {};
}

template <class T>
Expectation read_value(std::string_view text, std::optional<T>& field) {
  T value{};
  Expectation expected = read_value(text, value);
  if (expected.empty()) field = std::move(value);
  return expected;
}

template <auto Field>
Expectation set_field(Options& options, std::string_view text) {
  return read_value(text, options.*Field);
}

/// A count of lines, or `auto` to find it in each file.
template <auto Count, auto Finds>
Expectation set_line_count(Options& options, std::string_view text) {
  const bool finds = equal_ignoring_case(text, "auto");
  if (!read_value(finds ? "0" : text, options.*Count).empty()) return "a whole number, or auto";
  options.*Finds = finds;
  return {};
}

inline Expectation needs_a_column(Options& /*options*/, std::string_view /*text*/) {
  return "the input's name in brackets, as in rename[old]=new";
}

template <auto Field>
Expectation set_delimiter(Options& options, std::string_view text) {
  if (text.empty()) return "at least one character";
  options.*Field = unescape_controls(text);
  return {};
}

}}}  // namespace widen
