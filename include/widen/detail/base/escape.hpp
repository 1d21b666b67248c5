// Writing users' text into JSON and onto a terminal so that it stays text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/base/utf8.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline void append_hex_byte(std::string& out, std::uint32_t byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  out += digits[byte >> 4U];
  out += digits[byte & 15U];
}

inline void append_control(std::string& out, std::uint32_t byte) {
  if (byte == '\n') {
    out += "\\n";
  } else if (byte == '\r') {
    out += "\\r";
  } else if (byte == '\t') {
    out += "\\t";
  } else {
    out += "\\u00";
    append_hex_byte(out, byte);
  }
}

WIDEN_INLINE bool is_escaped_in_json(char c) { return static_cast<unsigned char>(c) < 0x20 || c == '"' || c == '\\'; }

/// The first such byte from `at` on, or the size of the text. Subtracting n from each byte of a word borrows, and so
/// sets the top bit, first at a byte below n.
WIDEN_INLINE std::size_t next_escaped_in_json(std::string_view text, std::size_t at) {
  constexpr std::uint64_t each = 0x0101010101010101U;
  for (; at + 8 <= text.size(); at += 8) {
    const auto word = load<std::uint64_t>(text.data() + at);
    const std::uint64_t found =
        ((word - 0x20 * each) | ((word ^ '"' * each) - each) | ((word ^ '\\' * each) - each)) & ~word & 0x80 * each;
    if (found != 0) return at + lowest_bit(found) / 8;
  }
  while (at < text.size() && !is_escaped_in_json(text[at])) ++at;
  return at;
}

/// Appends UTF-8 text with its quotes. The caller may know that the first `plain` bytes need no escape.
inline void append_json_string(std::string& out, std::string_view text, std::size_t plain = 0) {
  out += '"';
  for (std::size_t written = 0; written < text.size();) {
    const std::size_t at = next_escaped_in_json(text, std::max(written, plain));
    out.append(text.data() + written, at - written);
    written = at + 1;
    if (at == text.size()) break;
    if (const auto byte = static_cast<unsigned char>(text[at]); byte < 0x20) {
      append_control(out, byte);
    } else {
      out += '\\';
      out += text[at];
    }
  }
  out += '"';
}

constexpr bool is_control(std::uint32_t point) { return point < 0x20 || (point >= 0x7F && point < 0xA0); }

/// Spells out bytes that are not UTF-8 and, if asked, the controls that a terminal would act on.
inline std::string spell_out(std::string_view text, bool controls) {
  const auto is_plain = [](char c) { return c >= ' ' && c < '\x7F'; };
  std::string out(text.begin(), std::find_if_not(text.begin(), text.end(), is_plain));
  text.remove_prefix(out.size());
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    if (point.size == 0) {
      out += "\\x";
      append_hex_byte(out, static_cast<unsigned char>(text.front()));
    } else if (controls && is_control(point.value)) {
      append_control(out, point.value);
    } else {
      out += text.substr(0, point.size);
    }
    text.remove_prefix(point.size == 0 ? 1 : point.size);
  }
  return out;
}

/// Any bytes as text that is safe on a terminal: control characters, and bytes that are not UTF-8, are spelled out.
inline std::string printable(std::string_view text) { return spell_out(text, true); }

/// Any bytes, such as a file's name, as a JSON string with its quotes.
inline std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, spell_out(text, false));
  return out;
}

/// Gives UTF-8 text with each control character as two hexadecimal digits between `before` and `after`. The characters
/// that are `kept` stay as they are.
inline std::string with_controls_in_hex(std::string_view text, std::string_view before, std::string_view after,
                                        std::string_view kept) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F are the byte C2 and then their own number.
    const auto byte = [text](std::size_t index) {
      return index < text.size() ? static_cast<unsigned char>(text[index]) : 0xFFU;
    };
    const bool is_upper_control = byte(at) == 0xC2 && byte(at + 1) < 0xA0;
    if (is_upper_control || byte(at) == 0x7F || (byte(at) < ' ' && kept.find(text[at]) == std::string_view::npos)) {
      at += is_upper_control ? 1 : 0;
      append_hex_byte(out.append(before), byte(at));
      out.append(after);
    } else {
      out += text[at];
    }
  }
  return out;
}

/// Gives UTF-8 text with each control character as `\u00XX`, but for those that are `kept`. In JSON that reads back as
/// the same text. So it does in a quoted name of DDL, with a backtick `around` each.
inline std::string with_escaped_controls(std::string_view text, std::string_view around = "",
                                         std::string_view kept = "") {
  return with_controls_in_hex(text, std::string(around) + "\\u00", around, kept);
}

/// Appends the text between two marks, with each mark inside it doubled, as SQL and CSV have it.
inline void append_quoted(std::string& out, std::string_view text, char mark) {
  out += mark;
  for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark)) {
    out.append(text.substr(0, at + 1)).push_back(mark);
    text.remove_prefix(at + 1);
  }
  out.append(text).push_back(mark);
}

inline std::string quoted_with(std::string_view text, char mark) {
  std::string out;
  append_quoted(out, text, mark);
  return out;
}

/// A value as messages show it: in quotes, and cut if long.
inline std::string cited(std::string_view text) {
  const std::string_view shown = utf8_prefix(text, 60);
  return "\"" + printable(shown) + (shown.size() < text.size() ? "...\"" : "\"");
}

}}}  // namespace widen
