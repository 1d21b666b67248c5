// The text of an option as a value of its type, and back.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "widen/detail/base/text.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// It is empty when the text was taken; otherwise what was expected.
using Expectation = std::string;

inline constexpr std::array<std::string_view, 8> format_names{"csv",  "json", "xml",  "parquet",
                                                              "avro", "orc",  "text", "binaryFile"};
inline constexpr std::array<std::string_view, 3> parse_mode_names{"PERMISSIVE", "DROPMALFORMED", "FAILFAST"};
inline constexpr std::array<std::string_view, 5> evolution_mode_names{"addNewColumns", "addNewColumnsWithTypeWidening",
                                                                      "rescue", "failOnNewColumns", "none"};

inline constexpr std::array<std::string_view, 2> json_engine_names{"lane", "simdjson"};
inline constexpr std::array<std::string_view, 2> truth_names{"false", "true"};

inline Expectation read_choice(std::string_view text, std::span<const std::string_view> names, std::size_t& position) {
  for (position = 0; position < names.size(); ++position) {
    if (equal_ignoring_case(text, names[position])) return {};
  }
  return "one of " + join_text({names.begin(), names.end()}, ", ");
}

template <class Choice>
Expectation read_choice(std::string_view text, std::span<const std::string_view> names, Choice& field) {
  std::size_t position = 0;
  Expectation expected = read_choice(text, names, position);
  if (expected.empty()) field = static_cast<Choice>(position);
  return expected;
}

inline Expectation read_value(std::string_view text, bool& field) { return read_choice(text, truth_names, field); }
inline Expectation read_value(std::string_view text, FileFormat& field) {
  return read_choice(text, format_names, field);
}
inline Expectation read_value(std::string_view text, ParseMode& field) {
  return read_choice(text, parse_mode_names, field);
}
inline Expectation read_value(std::string_view text, EvolutionMode& field) {
  return read_choice(text, evolution_mode_names, field);
}
inline Expectation read_value(std::string_view text, JsonEngine& field) {
  return read_choice(text, json_engine_names, field);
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

inline Expectation read_value(std::string_view text, LineCount& field) {
  field.is_auto = equal_ignoring_case(text, "auto");
  return field.is_auto || read_value(text, field.count).empty() ? "" : "a whole number, or auto";
}

/// Reads a range such as `1950-2049`.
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

// Each of these prints a value as `read_value` takes it.
inline std::string text_of_value(bool truth) { return std::string(truth_names[truth ? 1 : 0]); }
inline std::string text_of_value(FileFormat format) {
  return std::string(format_names[static_cast<std::size_t>(format)]);
}
inline std::string text_of_value(ParseMode mode) {
  return std::string(parse_mode_names[static_cast<std::size_t>(mode)]);
}
inline std::string text_of_value(EvolutionMode mode) {
  return std::string(evolution_mode_names[static_cast<std::size_t>(mode)]);
}
inline std::string text_of_value(JsonEngine engine) {
  return std::string(json_engine_names[static_cast<std::size_t>(engine)]);
}
inline std::string text_of_value(const std::string& text) { return text; }
inline std::string text_of_value(const std::vector<std::string>& names) { return join_text(names, ","); }
inline std::string text_of_value(std::uint64_t number) { return std::to_string(number); }
inline std::string text_of_value(char character) { return std::string(character == '\0' ? 0 : 1, character); }
inline std::string text_of_value(LineCount lines) { return lines.is_auto ? "auto" : std::to_string(lines.count); }
inline std::string text_of_value(YearRange years) {
  return std::to_string(years.first) + "-" + std::to_string(years.last);
}

}}}  // namespace widen
