// Tells a handler of each tag and text of an XML document, for documents whose structure is known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/decode.hpp"
#include "widen/detail/parse/xml_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A name without its prefix. Most have one or two letters, for which a call of memcmp would cost far more than the
/// work.
struct XmlName {
  std::string_view text;

  template <std::size_t Size>
  WIDEN_INLINE bool operator==(const char (&other)[Size]) const {  // NOLINT(modernize-avoid-c-arrays)
    return text.size() == Size - 1 && std::memcmp(text.data(), other, Size - 1) == 0;
  }

  WIDEN_INLINE static XmlName of(std::string_view whole) { return {whole.size() < 3 ? whole : local_name(whole)}; }
};

struct XmlTag {
  XmlName name;
  const std::vector<XmlAttribute>& attributes;
  const XmlScanner& scanner;
  std::string& scratch;

  /// Gives the empty text if the tag lacks it. The result holds until the next call.
  template <std::size_t Size>
  WIDEN_INLINE std::string_view operator[](const char (&wanted)[Size]) const {  // NOLINT(modernize-avoid-c-arrays)
    for (const XmlAttribute& attribute : attributes) {
      if (XmlName::of(attribute.name) != wanted ||
          (attribute.name.size() > Size && attribute.name.starts_with("xmlns:")))
        continue;
      const std::string_view raw = scanner.view(attribute.value.begin, attribute.value.end);
      return attribute.value.kind == CellKind::text ? raw : decode_xml(raw, true, scratch);
    }
    return {};
  }
};

/// This is a Format that adds no rows. The handler has `open(const XmlTag&)`, `close(name)` and `text(part)`.
template <class Handler>
class XmlEvents {
 public:
  static constexpr Syntax syntax = Syntax::xml;
  Handler* handler = nullptr;

  explicit XmlEvents(const Options& options) : options_(options), scanner_(options) {}

  Result<Parsed> parse(Batch& batch) {
    const Window& window = batch.window;
    scanner_.open(window);
    std::uint32_t at = 0;
    while (at < window.text.size() || (window.last && (!starts_.empty() || !has_root_))) {
      const std::uint32_t next = take_piece(at);
      if (next == 0) {
        if (std::optional<Error> fault = scanner_.certain_fault(window)) return *std::move(fault);
        break;
      }
      at = next;
    }
    return Parsed{at};
  }

 private:
  /// Gives where the next piece begins, or 0 as the scanner does.
  WIDEN_INLINE std::uint32_t take_piece(std::uint32_t at) {
    const bool is_tag = scanner_[at] == '<' && scanner_[at + 1] != '!' && scanner_[at + 1] != '?';
    if (is_tag) return scanner_[at + 1] == '/' ? take_end_tag(at) : take_start_tag(at);
    if (starts_.empty()) return is_space(scanner_[at]) ? at + 1 : scanner_.remark_end(at, true);
    CellKind kind = CellKind::text;
    const std::uint32_t end = scanner_.text_end(at, kind);
    if (end == 0) return 0;
    const std::string_view raw = scanner_.view(at, end);
    handler->text(kind == CellKind::text ? raw : decode_xml(raw, false, scratch_));
    return end;
  }

  WIDEN_INLINE std::uint32_t take_start_tag(std::uint32_t at) {
    const std::uint32_t name_end = scanner_.name_end(at + 1);
    attributes_.clear();
    const std::uint32_t end =
        name_end == 0 || scanner_[name_end] == '>' ? name_end : scanner_.attributes_end(name_end, attributes_);
    if (end == 0) return 0;
    if (starts_.size() >= options_.max_nesting_depth) return scanner_.refuse(at, too_deep(options_));
    const std::string_view name = scanner_.view(at + 1, name_end);
    has_root_ = true;
    handler->open(XmlTag{XmlName::of(name), attributes_, scanner_, scratch_});
    if (scanner_[end] == '/') {
      handler->close(XmlName::of(name));
      return end + 2;
    }
    starts_.push_back(names_.size());
    for (const char c : name) names_.push_back(c);
    return end + 1;
  }

  WIDEN_INLINE std::uint32_t take_end_tag(std::uint32_t at) {
    if (starts_.empty()) return scanner_.fail(at, "an end tag closes nothing");
    const std::string_view name(names_.data() + starts_.back(), names_.size() - starts_.back());
    const bool is_one_letter = name.size() == 1 && scanner_[at + 2] == name[0] && scanner_[at + 3] == '>';
    const std::uint32_t end = is_one_letter ? at + 4 : scanner_.end_tag_end(at, name);
    if (end == 0) return 0;
    handler->close(XmlName::of(name));
    names_.truncate(starts_.back());
    starts_.pop_back();
    return end;
  }

  const Options& options_;
  XmlScanner scanner_;
  std::vector<XmlAttribute> attributes_;
  Buffer<char> names_;               ///< The names of the open elements follow one another here.
  std::vector<std::size_t> starts_;  ///< This tells where each of them begins.
  std::string scratch_;
  bool has_root_ = false;
};

}}}  // namespace widen
