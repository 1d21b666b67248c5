// A small parser of JSON, and the bugs that can be planted in it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "cursor.hpp"
#include "widen/testing/content.hpp"

namespace planted {

class Json : Cursor {
 public:
  using Cursor::Cursor;
  using Value = widen::testing::JsonValue;

  static constexpr const char* bugs[] = {"a surrogate pair becomes two characters",
                                         "an escape below 256 is one byte",
                                         "U+0800 gets two bytes",
                                         "an escaped slash is refused",
                                         "an escaped form feed is an f",
                                         "an escaped NUL ends a string",
                                         "hexadecimal digits must be small",
                                         "a string that ends with a backslash runs on",
                                         "a CR is no space",
                                         "a capital E is refused",
                                         "an exponent's plus is refused",
                                         "the minus of a fraction below 1 is lost",
                                         "an integer goes through a double",
                                         "an integer stops at 64 bits",
                                         "a fraction keeps 15 digits",
                                         "nesting ends at 64",
                                         "an empty key is lost",
                                         "keys match in any letter case",
                                         "a null member is lost",
                                         "an array with only a space is refused",
                                         "a scalar is no document"};

  std::optional<Value> parse() {
    std::optional<Value> root = value(0);
    if (root && root->kind < Kind::array && has("a scalar is no document")) return std::nullopt;
    return at_end() ? root : std::nullopt;
  }

 private:
  using Kind = Value::Kind;

  void skip_spaces() { take_all_of(has("a CR is no space") ? " \t\n" : " \t\n\r"); }

  std::optional<Value> value(int depth) {
    skip_spaces();
    std::optional<Value> found = bare_value(depth);
    skip_spaces();
    return found;
  }

  std::optional<Value> bare_value(int depth) {
    if (depth > 64 && has("nesting ends at 64")) return std::nullopt;
    if (take("[")) return list(Kind::array, "]", depth);
    if (take("{")) return list(Kind::object, "}", depth);
    if (take("null")) return Value();
    for (const char* truth : {"true", "false"}) {
      if (take(truth)) return Value{Kind::boolean, truth};
    }
    const bool is_string = sees("\"");
    const std::optional<std::string> text = is_string ? string() : number();
    return text ? std::optional(Value{is_string ? Kind::string : Kind::number, *text}) : std::nullopt;
  }

  std::optional<Value> list(Kind kind, std::string_view end, int depth) {
    Value all{kind};
    if (kind == Kind::object || !has("an array with only a space is refused")) skip_spaces();
    if (take(end)) return all;
    do {
      const std::optional<Value> key = kind == Kind::object ? value(depth) : Value();
      std::optional<Value> item = key && (kind == Kind::array || take(":")) ? value(depth + 1) : std::nullopt;
      if (!item) return std::nullopt;
      item->name = key->text;
      if (kind == Kind::array || !loses_member(all, *item)) all.items.push_back(*std::move(item));
    } while (take(","));
    // As in a parser that keeps its members in a map.
    if (kind == Kind::object) std::reverse(all.items.begin(), all.items.end());
    return take(end) ? std::optional(std::move(all)) : std::nullopt;
  }

  bool loses_member(const Value& object, const Value& member) const {
    const auto differs_in_case = [&](const Value& other) {
      return std::equal(other.name.begin(), other.name.end(), member.name.begin(), member.name.end(),
                        [](char a, char b) { return (a | ' ') == (b | ' '); });
    };
    return (member.name.empty() && has("an empty key is lost")) ||
           (member.kind == Kind::null && has("a null member is lost")) ||
           (has("keys match in any letter case") &&
            std::any_of(object.items.begin(), object.items.end(), differs_in_case));
  }

  std::optional<std::string> number() {
    const std::string text = take_all_of(has("a capital E is refused")          ? "0123456789.-+e"
                                         : has("an exponent's plus is refused") ? "0123456789.-eE"
                                                                                : "0123456789.-+eE");
    if (text.empty()) return std::nullopt;
    const bool is_integer = text.find_first_of(".eE") == std::string::npos;
    if (text.starts_with("-0.") && has("the minus of a fraction below 1 is lost")) return text.substr(1);
    if (is_integer && has("an integer stops at 64 bits"))
      return std::to_string(std::strtoll(text.c_str(), nullptr, 10));
    if (!has(is_integer ? "an integer goes through a double" : "a fraction keeps 15 digits")) return text;
    std::array<char, 400> printed{};
    std::snprintf(printed.data(), printed.size(), is_integer ? "%.0f" : "%.15g", std::strtod(text.c_str(), nullptr));
    return printed.data();
  }

  std::optional<std::string> string() {
    take("\"");
    std::string text;
    while (!take("\"")) {
      text += take_until_one_of("\"\\");
      if (at_end()) return std::nullopt;
      if (sees("\\\\\"") && has("a string that ends with a backslash runs on")) take("\\");
      if (!take("\\")) continue;
      const std::optional<std::string> character = take("u") ? by_number() : by_letter();
      if (!character) return std::nullopt;
      text += *character;
    }
    return has("an escaped NUL ends a string") ? text.substr(0, text.find('\0')) : text;
  }

  std::optional<std::string> by_letter() {
    if (sees("f") && has("an escaped form feed is an f")) return take_bytes(1);
    const std::string_view letters = has("an escaped slash is refused") ? "\"\\bfnrt" : "\"\\bfnrt/";
    if (!sees_one_of(letters)) return std::nullopt;
    return std::string{"\"\\\b\f\n\r\t/"[letters.find(take_bytes(1))]};
  }

  std::optional<std::string> by_number() {
    const std::string digits = take_bytes(4);
    if (has("hexadecimal digits must be small") && digits.find_first_of("ABCDEF") != std::string::npos)
      return std::nullopt;
    const auto unit = [](const std::string& hex) { return static_cast<std::uint32_t>(std::stoul(hex, nullptr, 16)); };
    const std::uint32_t high = unit(digits);
    if (high >> 10U != 0xD800 >> 10U || has("a surrogate pair becomes two characters") || !take("\\u"))
      return in_utf8(high);
    return in_utf8(0x10000 + ((high & 0x3FFU) << 10U | (unit(take_bytes(4)) & 0x3FFU)));
  }
};

}  // namespace planted
