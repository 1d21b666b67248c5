// Generates XML: any tree, or rows under one root.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/testing/random_texts.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class RandomXml {
 public:
  RandomXml(Choices& choices, const testing::Rules& rules)
      : choices_(choices), rules_(rules), texts_(choices, rules, [](std::uint32_t point) {
          return point < ' ' ? is_space(static_cast<char>(point)) : (point | 1U) != 0xFFFF;
        }) {}

  testing::Document<testing::XmlElement> make() {
    out_ = maybe_byte_order_mark(choices_, rules_);
    choices_.maybe(30, [&] {
      out_ += choices_.one_of({R"(<?xml version="1.0"?>)", R"(<?xml version="1.0" encoding="UTF-8"?>)",
                               "<?xml version='1.0' encoding='utf-8' standalone='yes' ?>"});
    });
    write_surroundings();
    const bool has_rows = choices_.chance(20) || rules_.only_records;
    Element root = has_rows && rules_.deepest >= 2 ? rows() : element(1);
    write_surroundings();
    return {std::move(out_), std::move(root)};
  }

 private:
  using Element = testing::XmlElement;

  void space() {
    choices_.maybe(15, [&] { out_ += choices_.one_of({" ", "\n", "\t", "\r\n"}); });
  }

  void write_surroundings() {
    space();
    while (!texts_.is_spent() && choices_.maybe(12, [&] { write_remark(); })) space();
  }

  /// Writes a comment or a processing instruction, neither of which is content.
  void write_remark() {
    const bool is_comment = !choices_.chance(30);
    const std::string_view end = is_comment ? "--" : "?>";
    out_ += is_comment ? "<!--" : "<?note ";
    const std::size_t start = out_.size();
    for (const char c : texts_.text()) {
      if (c == end[1] && out_.size() > start && out_.back() == end[0]) out_ += ' ';
      out_ += c;
    }
    out_ += !is_comment ? "?>" : out_.size() > start && out_.back() == '-' ? " -->" : "-->";
  }

  Element rows() {
    Element root{"rows"};
    out_ += "<rows>";
    const auto add_row = [&] {
      row_ = root.children.size();
      add_child(root, [&] { return element(2, "row"); });
    };
    for (std::size_t percent = 100; !texts_.is_spent() && choices_.maybe(percent, add_row);) percent = 75;
    out_ += "</rows>";
    return root;
  }

  template <class MakeChild>
  void add_child(Element& parent, const MakeChild& make_child) {
    const std::size_t start = out_.size();
    Element child = make_child();
    const std::size_t copies = texts_.copies(out_.size() - start, 5000);
    const std::string written = copies == 0 ? "" : out_.substr(start);
    for (std::size_t i = 0; i < copies; ++i) out_ += written;
    parent.children.insert(parent.children.end(), copies, child);
    parent.children.push_back(std::move(child));
  }

  /// An element that is given its name takes the same decisions as any other, so that it can become the root.
  Element element(std::size_t depth, const std::string& given_name = "") {
    Element made;
    choices_.part([&] {
      const bool is_deep = choices_.chance(depth < 4 && given_name.empty() ? 2 : 0);
      const std::string name = texts_.name();
      made = is_deep && given_name.empty() && depth < rules_.deepest
                 ? deeply_nested(depth, depth + texts_.some_size(rules_.deepest - depth))
                 : named_element(given_name.empty() ? name : given_name, depth);
    });
    return made;
  }

  Element deeply_nested(std::size_t depth, std::size_t bottom) {
    if (depth == bottom) return element(depth);
    Element outer{"a"};
    out_ += "<a>";
    outer.children.push_back(deeply_nested(depth + 1, bottom));
    out_ += "</a>";
    return outer;
  }

  Element named_element(std::string name, std::size_t depth) {
    Element made{std::move(name)};
    out_ += "<" + made.name;
    const bool has_end_tag = choices_.chance(50);
    std::set<std::string> names;
    while (!texts_.is_spent() && choices_.maybe(35, [&] { add_attribute(made, names); })) {
    }
    space();
    out_ += '>';
    const std::size_t start = out_.size();
    while (!texts_.is_spent() && choices_.maybe(depth < 3 ? 72 : 50, [&] { add_content(made, depth); })) {
    }
    const bool is_short = out_.size() == start && !has_end_tag;
    is_short ? void(out_.pop_back()) : void(out_ += "</" + made.name);
    space();
    out_ += is_short ? "/>" : ">";
    return made;
  }

  void add_attribute(Element& owner, std::set<std::string>& names) {
    std::string name = distinct_among(names, texts_.name());
    out_ += choices_.one_of({" ", "\n", "\t"}) + name;
    space();
    out_ += '=';
    space();
    const char quote = choices_.chance(40) ? '\'' : '"';
    out_ += quote;
    std::string value = some_text();
    write_text(value, quote);
    out_ += quote;
    owner.attributes.emplace_back(std::move(name), std::move(value));
  }

  void add_content(Element& parent, std::size_t depth) {
    const std::size_t kind = choices_.weighted({8, 8, 2, 1});
    if (kind == 3) return write_remark();
    // Without mixed content, whichever comes first decides.
    const bool is_child = rules_.mixed_content || (parent.text.empty() && parent.children.empty())
                              ? kind == 1 && depth < rules_.deepest
                              : parent.text.empty();
    if (is_child) return add_child(parent, [&] { return element(depth + 1); });
    const std::string text = some_text();
    kind == 2 ? write_cdata(text) : write_text(text, '\0');
    parent.text += text;
  }

  std::string some_text() {
    return choices_.chance(25) ? texts_.allowed_part(texts_.drifted(row_).first) : texts_.text();
  }

  void write_cdata(std::string_view text) {
    out_ += "<![CDATA[";
    for (const char c : text) {
      if (c == '>' && out_.ends_with("]]")) out_ += "]]><![CDATA[";
      c == '\r' ? void(out_ += "]]>&#13;<![CDATA[") : void(out_ += c);
    }
    out_ += "]]>";
  }

  /// `quote` is that of an attribute, or NUL. A text escapes only what it must, or also by every name, or all past
  /// ASCII in decimal, or all in hexadecimal.
  void write_text(std::string_view text, char quote) {
    const std::size_t style = choices_.weighted({5, 3, 1, 1});
    // A parser reads each line end as LF and, in an attribute, each of these as a space.
    const char normalised = quote == '\0' ? '\n' : ' ';
    const std::size_t other_space = choices_.weighted({6, 1, 1, 1});
    const std::string_view spelled = std::array{"\n", "\r\n", "\r", quote == '\0' ? "\n" : "\t"}[other_space];
    for_each_character(text, [&](std::uint32_t point, std::string_view bytes) {
      const char c = bytes[0];
      const std::size_t entity = std::string_view("<&>\"'").find(c);
      const bool is_syntax = entity < 2 || c == quote || (c == '>' && out_.ends_with("]]"));
      const bool would_change =
          c == '\r' || (c == '\n' && out_.back() == '\r') || (quote != '\0' && c != ' ' && is_space(c));
      if (style == 3 || would_change || (style == 2 && (is_syntax || point >= 0x80))) {
        std::array<char, 8> digits{};
        char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), point, style == 3 ? 16 : 10).ptr;
        if (style == 3 && point % 2 == 0) std::transform(digits.data(), end, digits.data(), capital);
        out_.append(style == 3 ? "&#x" : "&#").append(digits.data(), end) += ';';
      } else if (is_syntax || (style == 1 && entity != std::string_view::npos)) {
        out_ += std::array{"&lt;", "&amp;", "&gt;", "&quot;", "&apos;"}[entity];
      } else {
        out_ += c == normalised && other_space != 0 ? spelled : bytes;
      }
    });
  }

  static char capital(char digit) { return digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit; }

  Choices& choices_;
  const testing::Rules& rules_;
  RandomTexts texts_;
  std::string out_;
  std::size_t row_ = 3;  ///< Outside of rows, a value may have drifted all the way.
};

}}}  // namespace widen
