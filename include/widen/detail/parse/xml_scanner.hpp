// The pieces of XML syntax: names, attributes, text with its references, comments, CDATA and the DOCTYPE.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/byte_marks.hpp"
#include "widen/detail/parse/xml_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

constexpr bool starts_xml_name(char c) { return is_letter(c) || c == '_' || c == ':' || !is_ascii(c); }

inline constexpr std::array<bool, 256> xml_name_bytes = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const char c = static_cast<char>(byte);
    table[byte] = starts_xml_name(c) || is_digit(c) || c == '-' || c == '.';
  }
  return table;
}();

constexpr bool is_xml_name_byte(char c) { return xml_name_bytes[static_cast<unsigned char>(c)]; }
constexpr std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// Each reader returns the offset after what it read, or 0 after a fault. The NUL after a window ends every piece.
class XmlScanner {
 public:
  explicit XmlScanner(const Options& options) : options_(options) {}

  void open(const Window& window) {
    view_ = window.text;
    text_ = view_.data();
    WIDEN_ASSERT(text_[view_.size()] == '\0');
    fault_.reset();
    marks_.mark(*window.kernels, view_, {'<', '&', ']', '"'});
  }

  char operator[](std::uint32_t at) const { return text_[at]; }
  std::string_view view(std::uint32_t begin, std::uint32_t end) const { return {text_ + begin, end - begin}; }
  bool has(std::uint32_t at, std::string_view text) const { return view_.substr(at).starts_with(text); }

  WIDEN_COLD std::uint32_t refuse(std::uint32_t at, Error error) {
    fault_ = std::move(error);
    fault_at_ = at;
    return 0;
  }

  WIDEN_COLD std::uint32_t fail(std::uint32_t at, std::string_view problem) {
    return refuse(at, input_error(errors::malformed_xml,
                                  "The XML is not well-formed: " +
                                      std::string(at == view_.size() ? "it ends too early" : problem),
                                  "Mend the file; no mode reads past this"));
  }

  /// The fault, unless more text could still make it none: every piece ends before a `>`.
  std::optional<Error> certain_fault(const Window& window) const {
    if (!window.last && view_.find('>', fault_at_) == std::string_view::npos) return std::nullopt;
    return window.at(fault_at_, *fault_);
  }

  WIDEN_INLINE std::uint32_t skip_space(std::uint32_t at) const {
    if (static_cast<unsigned char>(text_[at]) > ' ') return at;
    while (is_space(text_[at])) ++at;
    return at;
  }

  std::uint32_t name_end(std::uint32_t at) {
    if (!starts_xml_name(text_[at])) return fail(at, "a name is expected here");
    while (is_xml_name_byte(text_[at])) ++at;
    return at;
  }

  /// The text goes up to the next start or end tag. Says whether the text needs decoding.
  WIDEN_INLINE std::uint32_t text_end(std::uint32_t at, CellKind& kind) {
    at = marks_.next(at);
    kind = CellKind::text;
    if (text_[at] == '<' && text_[at + 1] != '!' && text_[at + 1] != '?') return at;
    return rich_text_end(at, kind);
  }

  bool ends_tag(std::uint32_t at) const { return text_[at] == '>' || (text_[at] == '/' && text_[at + 1] == '>'); }

  /// Scans from after an element's name to its `>` or `/>`.
  std::uint32_t attributes_end(std::uint32_t at, std::vector<XmlAttribute>& attributes) {
    attributes.clear();
    while (true) {
      const std::uint32_t name = skip_space(at);
      if (ends_tag(name)) {
        return attributes.size() > 1 && has_twice(attributes) ? fail(name, "an attribute is given twice") : name;
      }
      if (name == at) return fail(at, "a space or the end of the tag is expected here");
      at = name_end(name);
      if (at == 0) return 0;
      if (attributes.size() >= most_paths(options_)) return refuse(name, too_many_fields(options_));
      XmlAttribute& attribute = attributes.emplace_back();
      attribute.name = view(name, at);
      at = skip_space(at);
      if (text_[at] != '=') return fail(at, "an attribute has no value");
      at = value_end(skip_space(at + 1), attribute.value);
      if (at == 0) return 0;
    }
  }

  /// Gives the end of an attribute's value.
  WIDEN_INLINE std::uint32_t value_end(std::uint32_t at, Cell& value) {
    const char quote = text_[at];
    if (quote != '"' && quote != '\'') return fail(at, "an attribute's value has no quotes");
    value = {++at, 0, 0, CellKind::text};
    while (true) {
      if (quote == '"') at = marks_.next(at);  // The rarer single quote is not marked, and is found byte by byte.
      const char c = text_[at];
      if (c == quote) break;
      if (c == '<') return fail(at, "an attribute's value holds a <");
      if (is_forbidden(c)) return forbidden(at);
      if (c == '&' || (c != ' ' && is_space(c))) value.kind = CellKind::xml_attribute;
      at = c == '&' ? reference_end(at) : at + 1;
      if (at == 0) return 0;
    }
    value.end = at;
    return at + 1;
  }

  /// `at` is at the `</`.
  std::uint32_t end_tag_end(std::uint32_t at, std::string_view name) {
    const std::uint32_t end = name_end(at + 2);
    if (end == 0) return 0;
    if (view(at + 2, end) != name) {
      return fail(at, "the end tag " + cited(view(at + 2, end)) + " does not close " + cited(name));
    }
    const std::uint32_t close = skip_space(end);
    return text_[close] == '>' ? close + 1 : fail(close, "an end tag is not closed");
  }

  /// A comment or a processing instruction.
  std::uint32_t remark_end(std::uint32_t at, bool may_declare = false) {
    if (has(at, "<!--")) {
      const std::uint32_t end = past(at + 4, "--");
      if (end == 0) return 0;
      return text_[end] == '>' ? end + 1 : fail(end, "a comment holds two hyphens");
    }
    if (!has(at, "<?")) return fail(at, "this markup has no place here");
    const std::uint32_t end = name_end(at + 2);
    if (end == 0) return 0;
    if (!is_space(text_[end]) && !has(end, "?>")) return fail(end, "a space is expected here");
    if (!may_declare && equal_ignoring_case(view(at + 2, end), "xml")) {
      return fail(at, "the XML declaration is not at the start");
    }
    return past(end, "?>");
  }

  /// Passes over the declarations. Nothing that they name is ever fetched or expanded.
  std::uint32_t doctype_end(std::uint32_t at) {
    bool in_subset = false;
    for (at += 2; at != 0 && at < view_.size();) {
      const char c = text_[at];
      if (c == '>' && !in_subset) return at + 1;
      if (c == '[' || c == ']') in_subset = c == '[';
      if (c == '"' || c == '\'') {
        at = past(at + 1, {&c, 1});
      } else {
        at = in_subset && (has(at, "<!--") || has(at, "<?")) ? remark_end(at) : at + 1;
      }
    }
    return at == 0 ? 0 : fail(at, "");
  }

 private:
  static bool is_forbidden(char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); }
  std::uint32_t forbidden(std::uint32_t at) { return fail(at, "it holds a control character"); }

  static bool has_twice(const std::vector<XmlAttribute>& attributes) {
    if (attributes.size() > 16) {
      std::vector<std::string_view> names;
      names.reserve(attributes.size());
      for (const XmlAttribute& attribute : attributes) names.push_back(attribute.name);
      sort_stably(names, std::less<>());
      return std::adjacent_find(names.begin(), names.end()) != names.end();
    }
    for (std::size_t i = 1; i < attributes.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (attributes[i].name == attributes[j].name) return true;
      }
    }
    return false;
  }

  std::uint32_t past(std::uint32_t at, std::string_view closing) {
    const std::uint32_t end = narrow(std::min(view_.find(closing, at), view_.size()));
    for (at = marks_.next(at); at < end; at = marks_.next(at + 1)) {
      if (is_forbidden(text_[at])) return forbidden(at);
    }
    return end == view_.size() ? fail(end, "") : end + narrow(closing.size());
  }

  std::uint32_t reference_end(std::uint32_t at) {
    if (const std::size_t size = xml_reference(view_.substr(at)).size; size != 0) return at + narrow(size);
    std::uint32_t end = at + 1;
    while (is_xml_name_byte(text_[end])) ++end;
    if (text_[end] != ';' || end == at + 1) return fail(at, "an & begins no valid reference; write &amp;");
    return refuse(at,
                  input_error(errors::xml_entity_not_expanded,
                              "The entity " + cited(view(at, end + 1)) + " is not predefined, and widen expands no DTD",
                              "Replace it by its text, for instance with xmllint --noent if you trust the file"));
  }

  WIDEN_NOINLINE std::uint32_t rich_text_end(std::uint32_t at, CellKind& kind) {
    while (true) {
      const char c = text_[at];
      if (c == '<' && text_[at + 1] != '!' && text_[at + 1] != '?') return at;
      if (c == '<' || c == '&' || c == '\r') kind = CellKind::xml_text;
      if (c == '&') {
        at = reference_end(at);
      } else if (c == '<') {
        at = has(at, cdata_start) ? past(at + narrow(cdata_start.size()), "]]>") : remark_end(at);
      } else if (c == ']' && has(at, "]]>")) {
        at = fail(at, "text holds ]]>");
      } else {
        at = is_forbidden(c) ? forbidden(at) : at + 1;
      }
      if (at == 0) return 0;
      at = marks_.next(at);
    }
  }

  const Options& options_;
  ByteMarks marks_;
  std::string_view view_;
  const char* text_ = nullptr;
  std::optional<Error> fault_;
  std::uint32_t fault_at_ = 0;
};

}}}  // namespace widen
