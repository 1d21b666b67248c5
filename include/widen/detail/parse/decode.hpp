// From the bytes of a cell, which its tokenizer has checked, to the text that they stand for.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/json_escape.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// `inner` is what stands between the quotes.
inline std::string_view unquote_csv(std::string_view inner, char quote, char escape, std::string& out) {
  const auto next_mark = [&](std::size_t from) {
    const std::size_t found = inner.find(quote, from);
    return escape == quote || escape == '\0' ? found : std::min(found, inner.substr(0, found).find(escape, from));
  };
  std::size_t mark = next_mark(0);
  if (mark == std::string_view::npos) return inner;
  out.clear();
  std::size_t written = 0;
  while (mark < inner.size() - 1) {
    const bool escapes = inner[mark + 1] == quote || inner[mark + 1] == inner[mark];
    if (escapes) {
      out.append(inner.substr(written, mark - written));
      written = ++mark;
    }
    ++mark;
    if (escape == quote) mark = next_mark(mark);
    while (mark < inner.size() && inner[mark] != quote && (inner[mark] != escape || escape == '\0')) ++mark;
  }
  return out.append(inner.substr(written));
}

inline std::string_view unescape_json(std::string_view inner, std::string& out) {
  out.clear();
  for (std::size_t at = inner.find('\\'); at != std::string_view::npos; at = inner.find('\\')) {
    const CodePoint point = json_escape(inner.data() + at);
    out.append(inner.substr(0, at));
    append_utf8(out, point.value);
    inner.remove_prefix(at + point.size);
  }
  return out.append(inner);
}

/// Appends JSON without white space, so that the layout of a file changes no value. A bare NaN or Infinity gets quotes.
inline void append_compact_json(std::string& out, std::string_view json) {
  std::size_t written = 0;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const std::size_t start = at;
    if (json[at] == '"') {
      for (at = next_escaped_in_json(json, at + 1); json[at] != '"';)
        at = next_escaped_in_json(json, at + (json[at] == '\\' ? 2 : 1));
    } else if (json[at] == 'N' || json[at] == 'I' || (json[at] == '-' && json[at + 1] == 'I')) {
      while (at + 1 < json.size() && is_letter(json[at + 1])) ++at;
      out.append(json.substr(written, start - written))
          .append("\"")
          .append(json.substr(start, at + 1 - start))
          .append("\"");
      written = at + 1;
    } else if (json[at] <= ' ') {
      out.append(json.substr(written, at - written));
      written = at + 1;
    }
  }
  out.append(json.substr(written));
}

/// The reference that `text` begins with; its size is 0 unless it is predefined or names a character of XML.
inline CodePoint xml_reference(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 5> predefined{
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
  for (const auto& [spelling, character] : predefined) {
    if (text.starts_with(spelling)) return {static_cast<std::uint32_t>(character), spelling.size()};
  }
  if (!text.starts_with("&#")) return {};
  const int base = text.starts_with("&#x") ? 16 : 10;
  std::size_t at = base == 16 ? 3 : 2;
  int value = 0;
  for (; at < text.size() && text[at] != ';'; ++at) {
    const int digit = hex_value(text[at]);
    if (digit < 0 || digit >= base || value > 0x10FFFF) return {};
    value = value * base + digit;
  }
  const auto point = static_cast<std::uint32_t>(value);
  const bool allowed = point < 0x20 ? is_space(static_cast<char>(point))
                                    : point <= 0x10FFFF && !is_surrogate(point) && (point | 1U) != 0xFFFF;
  return allowed && at < text.size() ? CodePoint{point, at + 1} : CodePoint{};
}

/// XML reads CRLF and CR as LF and, in an attribute, every tab and line end as a space.
inline void append_xml_characters(std::string& out, std::string_view text, bool attribute) {
  if (!attribute && text.find('\r') == std::string_view::npos) {
    out.append(text);
    return;
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\r\n")) continue;
    out += attribute && is_space(text[at]) ? ' ' : text[at] == '\r' ? '\n' : text[at];
  }
}

inline constexpr std::string_view cdata_start = "<![CDATA[";

inline std::string_view decode_xml(std::string_view raw, bool attribute, std::string& out) {
  out.clear();
  while (true) {
    std::size_t at = 0;
    while (at < raw.size() && raw[at] != '&' && raw[at] != '<') ++at;
    append_xml_characters(out, raw.substr(0, at), attribute);
    raw.remove_prefix(at);
    if (raw.empty()) return out;
    if (raw[0] == '&') {
      const CodePoint point = xml_reference(raw);
      append_utf8(out, point.value);
      raw.remove_prefix(point.size);
    } else if (raw.starts_with(cdata_start)) {
      const std::size_t end = raw.find("]]>");
      append_xml_characters(out, raw.substr(cdata_start.size(), end - cdata_start.size()), false);
      raw.remove_prefix(end + 3);
    } else {
      raw.remove_prefix(raw[1] == '?' ? raw.find("?>", 2) + 2 : raw.find("-->", 4) + 3);
    }
  }
}

/// Gives what stands between the tags of a whole element that has an end tag.
inline std::string_view inner_xml(std::string_view element) {
  std::size_t at = 0;
  for (; element[at] != '>'; ++at) {
    if (element[at] == '"' || element[at] == '\'') at = element.find(element[at], at + 1);
  }
  return element.substr(at + 1, element.rfind('<') - at - 1);
}

}}}  // namespace widen
