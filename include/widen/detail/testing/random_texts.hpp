// The texts, numbers and names of generated documents. They favour what parsers get wrong.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/detail/testing/choices.hpp"
#include "widen/testing/content.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Calls `visit` with the number and the bytes of each character of valid UTF-8.
template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    visit(point.value, text.substr(0, point.size));
    text.remove_prefix(point.size);
  }
}

class RandomTexts {
 public:
  /// `can_hold` tells which characters the format can write at all.
  RandomTexts(Choices& choices, testing::Rules rules, bool (*can_hold)(std::uint32_t))
      : choices_(choices), rules_(std::move(rules)), can_hold_(can_hold) {}

  /// A generator ends its lists once this is true, so that no input gives a huge document.
  bool is_spent() const { return spent_ > 4 * rules_.longest + 10'000; }

  void spend(std::size_t bytes) { spent_ += bytes; }

  /// Gives how many more copies of an item of this size a list gets. That is seldom any.
  std::size_t copies(std::size_t size, std::size_t most) {
    std::size_t count = 0;
    choices_.maybe(1, [&] { count = std::min(some_size(most), (rules_.longest + 1000) / (size + 1)); });
    spent_ += count * (size + 1);
    return count;
  }

  std::string text() {
    std::string out;
    const auto add_piece = [&] { out += allowed_part(piece(out.size())); };
    for (std::size_t percent = 90; !is_spent() && choices_.maybe(percent, add_piece);) percent = 55;
    // At the start of a document it would be a byte order mark.
    while (out.starts_with(byte_order_mark)) out.erase(0, byte_order_mark.size());
    out.resize(utf8_prefix(out, rules_.longest).size());
    spent_ += out.size() + 8;
    return out;
  }

  /// Gives a number as JSON spells it.
  std::string number() {
    spent_ += 16;
    std::string out = choices_.chance(30) ? "-" : "";
    const std::size_t form = choices_.weighted({4, 3, 2, 1});
    if (form == 3) {
      return out + choices_.one_of({"0.0", "0.1", "0.30000000000000004", "5e-324", "2.2250738585072011e-308",
                                    "1.7976931348623157e308", "1e23", "9007199254740992.5", "0e0", "100"});
    }
    out += whole_number(form);
    if (choices_.chance(40)) out += "." + digits(20);
    if (!choices_.chance(20)) return out;
    out += choices_.one_of({"e", "E", "e-", "e+", "E-", "E+", "e0"});
    return out + std::to_string(choices_.below(rules_.exact_numbers ? 400 : 250));
  }

  /// Gives a value of a column that drifts. In later rows it may be a wider number, and at last any text. The flag
  /// tells whether it is a number.
  std::pair<std::string, bool> drifted(std::size_t row) {
    const std::size_t stage = choices_.below(std::min<std::size_t>(row + 1, 4));
    if (stage == 3) return {text(), false};
    return {stage == 2 ? number() : whole_number(stage), true};
  }

  /// Gives a name that XML and most other formats allow. Few are used, so that they come again.
  std::string name() {
    std::string out = choices_.one_of({"a", "b", "id", "A", "ab", "_x", "item", "a_name_of_more_than_sixteen_bytes"});
    if (choices_.chance(15)) out += choices_.one_of({"1", "-b", ".b", "_"});
    if (choices_.chance(10)) out.insert(0, choices_.one_of({"\xC3\xA9", "\xD0\xB6", "\xE5\x90\x8D"}));
    out = allowed_part(out);
    return out.empty() || is_digit(out[0]) || out[0] == '-' || out[0] == '.' ? "a" + out : out;
  }

  std::string allowed_part(std::string_view text) const {
    std::string out;
    for_each_character(text, [&](std::uint32_t point, std::string_view bytes) {
      if (can_hold_(point) && (point < 0x80 ? rules_.forbidden.find(bytes) == std::string::npos : rules_.unicode))
        out += bytes;
    });
    return out;
  }

  /// Gives a size up to `most`. Each power of two is likely to be met exactly, or missed by one.
  std::size_t some_size(std::size_t most) {
    const std::size_t power = std::size_t{4} << choices_.weighted({4, 6, 8, 8, 8, 6, 6, 3, 3, 2, 2, 1, 1, 1, 2});
    return std::min(power + choices_.below_with_edges(power), most);
  }

 private:
  std::string piece(std::size_t size_so_far) {
    std::string out;
    switch (choices_.weighted({24, 28, 8, 12, 8, 6, 4, 4})) {
      case 0:
        return choices_.one_of({"a", " ", "b", "Z", "word", "two words", "\t", "  "});
      case 1:
        return syntax();
      case 2:
        return choices_.one_of({"\n", "\r\n", "\r", "\n\n"});
      case 3:
        append_utf8(out, character());
        return out;
      case 4:
        return number();
      case 5:
        return choices_.one_of({"null", "NULL", "NA", "true", "false", "NaN", "007", "+1", "1,5", "2024-02-29",
                                "2024-02-29T23:59:60Z", "\\N", "0x1F"});
      case 6:
        return {static_cast<char>(choices_.below(128))};
      default:
        return filler(size_so_far);
    }
  }

  /// Gives what some format takes for syntax, or for an escape.
  std::string syntax() {
    const std::size_t kind = choices_.weighted({3, 4, 2, 6});
    if (kind < 3) return {kind == 0 ? rules_.separator : kind == 1 ? rules_.quote : '\\'};
    return choices_.one_of({"\"", "'",  "<",  ">",  "&",     "]]>",  "]",     "--",      "?>",   "/",    "=",
                            ";",  "#",  ",",  ":",  "{",     "}",    "[",     "\\n",     "\\\"", "\"\"", "//",
                            "/*", "%s", "\b", "\f", "&amp;", "&lt;", "&#65;", "\\u0041", "<a>",  "<!--", "|"});
  }

  std::uint32_t character() {
    // These stand at the ends of UTF-8's lengths and of the surrogates, or are taken for spaces, line ends or errors.
    constexpr std::array<std::uint32_t, 20> edges{0xE9,   0x80,   0x85,   0xA0,    0xFF,    0x100,   0x7FF,
                                                  0x800,  0x2028, 0x20AC, 0xD7FF,  0xE000,  0xFEFF,  0xFFFD,
                                                  0xFFFF, 0x301,  0x200B, 0x10000, 0x1F600, 0x10FFFF};
    const std::size_t range = choices_.weighted({3, 1, 1, 1});
    if (range == 0) return edges[choices_.below(edges.size())];
    constexpr std::array<std::uint32_t, 4> starts{0x80, 0x800, 0x10000, 0x110000};
    const std::uint32_t point = starts[range - 1] + narrow(choices_.below(starts[range] - starts[range - 1]));
    return is_surrogate(point) ? point + 0x800 : point;
  }

  /// Makes a text long. Its pattern has an odd length, so that it meets every border of a block in another place.
  std::string filler(std::size_t size_so_far) {
    const std::size_t size = some_size(rules_.longest);
    std::string pattern = choices_.one_of({"a", "abcdefg", "a\xC3\xA9", "a\xF0\x9F\x98\x80", "a\"b", "a,\n", "a\\b"});
    pattern = allowed_part(pattern);
    std::string out;
    while (!pattern.empty() && size_so_far + out.size() < size) out += pattern;
    return std::string(utf8_prefix(out, size - std::min(size, size_so_far)));
  }

  std::string whole_number(std::size_t form) {
    if (form == 0) return std::to_string(choices_.below(1000));
    if (form == 2) return "1" + digits(40);
    return choices_.one_of({"0", "32768", "2147483647", "2147483648", "2147483649", "4294967296", "9007199254740993",
                            "9223372036854775807", "9223372036854775808", "9223372036854775809", "18446744073709551615",
                            "18446744073709551616"});
  }

  std::string digits(std::size_t most) {
    std::string out;
    const auto add_digit = [&] { out += static_cast<char>('0' + choices_.below_with_edges(10)); };
    add_digit();
    while (out.size() < most && choices_.maybe(out.size() < 4 ? 65 : 93, add_digit)) {
    }
    return out;
  }

  Choices& choices_;
  testing::Rules rules_;
  bool (*can_hold_)(std::uint32_t);
  std::size_t spent_ = 0;
};

/// Adds digits to a name until the set lacks it, and then adds it there.
inline std::string distinct_among(std::set<std::string>& taken, std::string name) {
  while (!taken.insert(name).second) name += std::to_string(taken.size());
  return name;
}

inline std::string maybe_byte_order_mark(Choices& choices, const testing::Rules& rules) {
  return std::string(rules.byte_order_mark && choices.chance(25) ? byte_order_mark : "");
}

}}}  // namespace widen
