// A small parser of XML without a DOCTYPE, and the bugs that can be planted in it.
#pragma once

#include <algorithm>
#include <optional>

#include "cursor.hpp"
#include "widen/testing/content.hpp"

namespace planted {

class Xml : Cursor {
 public:
  using Cursor::Cursor;
  using Element = widen::testing::XmlElement;

  static constexpr const char* bugs[] = {"apos is unknown",
                                         "an ampersand is decoded twice",
                                         "a hexadecimal reference is read as decimal",
                                         "a reference keeps 16 bits",
                                         "an escape below 256 is one byte",
                                         "CRLF stays",
                                         "a lone CR stays",
                                         "a tab stays in an attribute",
                                         "a referenced line end in an attribute is a space",
                                         "single quotes are refused",
                                         "a > ends an attribute",
                                         "a space before = is refused",
                                         "a space in an end tag is refused",
                                         "CDATA is decoded",
                                         "CDATA ends at two brackets",
                                         "a comment ends at >",
                                         "text after a comment replaces that before it",
                                         "text after a child is lost",
                                         "text of only spaces is lost",
                                         "a name must be ASCII",
                                         "nesting ends at 32"};

  std::optional<Element> parse() {
    skip_surroundings();
    std::optional<Element> root = element(0);
    skip_surroundings();
    return at_end() ? root : std::nullopt;
  }

 private:
  void skip_spaces() { take_all_of(" \t\r\n"); }

  void skip_surroundings() {
    for (skip_spaces(); skip_remark();) skip_spaces();
  }

  bool skip_remark() {
    const std::string_view end = take("<?") ? "?>" : !take("<!--") ? "" : has("a comment ends at >") ? ">" : "-->";
    if (!end.empty()) take_until(end);
    return !end.empty() && take(end);
  }

  std::optional<Element> element(int depth) {
    if (!take("<") || (depth == 32 && has("nesting ends at 32"))) return std::nullopt;
    Element found{take_until_one_of(" \t\r\n/>")};
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    if (has("a name must be ASCII") && !std::all_of(found.name.begin(), found.name.end(), is_ascii))
      return std::nullopt;
    for (skip_spaces(); !sees_one_of("/>"); skip_spaces()) {
      if (!add_attribute(found)) return std::nullopt;
    }
    if (take("/>")) return found;
    take(">");
    while (!take("</")) {
      if (at_end() || !add_content(found, depth)) return std::nullopt;
    }
    if (!take(found.name)) return std::nullopt;
    if (!has("a space in an end tag is refused")) skip_spaces();
    return take(">") ? std::optional(std::move(found)) : std::nullopt;
  }

  bool add_attribute(Element& owner) {
    const std::string name = take_until_one_of(" \t\r\n=");
    if (!has("a space before = is refused")) skip_spaces();
    if (!take("=")) return false;
    skip_spaces();
    if (!sees_one_of(has("single quotes are refused") ? "\"" : "\"'")) return false;
    const std::string quote = take_bytes(1);
    std::string raw = with_plain_line_ends(take_until_one_of(has("a > ends an attribute") ? quote + ">" : quote));
    std::replace(raw.begin(), raw.end(), '\n', ' ');
    if (!has("a tab stays in an attribute")) std::replace(raw.begin(), raw.end(), '\t', ' ');
    std::string value = decoded(raw);
    if (has("a referenced line end in an attribute is a space")) std::replace(value.begin(), value.end(), '\n', ' ');
    owner.attributes.emplace(owner.attributes.begin(), name, value);
    return take(quote);
  }

  bool add_content(Element& parent, int depth) {
    if (take("<![CDATA[")) {
      const std::string text = with_plain_line_ends(take_until(has("CDATA ends at two brackets") ? "]]" : "]]>"));
      parent.text += has("CDATA is decoded") ? decoded(text) : text;
      return take("]]>");
    }
    if (skip_remark()) {
      if (!sees("<") && has("text after a comment replaces that before it")) parent.text.clear();
      return true;
    }
    if (sees("<")) {
      std::optional<Element> child = element(depth + 1);
      if (!child) return false;
      parent.children.push_back(*std::move(child));
      return true;
    }
    const std::string raw = with_plain_line_ends(take_until("<"));
    const bool is_lost = (!parent.children.empty() && has("text after a child is lost")) ||
                         (raw.find_first_not_of(" \t\n") == std::string::npos && has("text of only spaces is lost"));
    if (!is_lost) parent.text += decoded(raw);
    return true;
  }

  std::string with_plain_line_ends(std::string_view raw) const {
    std::string text;
    for (std::size_t at = 0; at < raw.size(); ++at) {
      const bool is_pair = raw.substr(at, 2) == "\r\n";
      const bool stays = raw[at] != '\r' || has(is_pair ? "CRLF stays" : "a lone CR stays");
      if (stays || !is_pair) text += stays ? raw[at] : '\n';
    }
    return text;
  }

  std::string decoded(std::string_view raw) const {
    std::string text;
    for (std::size_t at = 0; at < raw.size(); ++at) {
      const std::size_t end = raw[at] == '&' ? raw.find(';', at) : std::string_view::npos;
      const std::string character = end == std::string_view::npos ? "" : referenced(raw.substr(at + 1, end - at - 1));
      text += character.empty() ? raw.substr(at, 1) : character;
      if (!character.empty()) at = end;
      if (text.ends_with("&lt;") && has("an ampersand is decoded twice")) text.replace(text.size() - 4, 4, "<");
    }
    return text;
  }

  std::string referenced(std::string_view name) const {
    if (name == "apos") return has("apos is unknown") ? "" : "'";
    if (!name.starts_with('#'))
      return name == "lt" ? "<" : name == "gt" ? ">" : name == "amp" ? "&" : name == "quot" ? "\"" : "";
    const bool is_hex = name.starts_with("#x");
    const int base = is_hex && !has("a hexadecimal reference is read as decimal") ? 16 : 10;
    const auto point =
        static_cast<std::uint32_t>(std::strtoul(std::string(name.substr(is_hex ? 2 : 1)).c_str(), nullptr, base));
    return in_utf8(has("a reference keeps 16 bits") ? point & 0xFFFFU : point);
  }
};

}  // namespace planted
