// Tells a handler of each tag and text of an XML document, for documents whose structure is known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/decode.hpp"
#include "widen/detail/parse/xml_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A start tag. Names have no prefix here.
struct XmlTag {
  std::string_view name;
  const std::vector<XmlAttribute>& attributes;
  const XmlScanner& scanner;
  std::string& scratch;

  /// Gives the empty text if the tag lacks it. The result holds until the next call.
  WIDEN_INLINE std::string_view operator[](std::string_view wanted) const {
    for (const XmlAttribute& attribute : attributes) {
      const std::string_view own = attribute.name;
      if (!own.ends_with(wanted) || (own.size() != wanted.size() && own[own.size() - wanted.size() - 1] != ':') ||
          own.starts_with("xmlns:"))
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

  WIDEN_INLINE static std::string_view without_prefix(std::string_view name) {
    return name.size() < 3 ? name : local_name(name);
  }

  WIDEN_INLINE std::uint32_t take_start_tag(std::uint32_t at) {
    const std::uint32_t name_end = scanner_.name_end(at + 1);
    const std::uint32_t end = name_end == 0 ? 0 : scanner_.attributes_end(name_end, attributes_);
    if (end == 0) return 0;
    if (starts_.size() >= options_.max_nesting_depth) return scanner_.refuse(at, too_deep(options_));
    const std::string_view name = scanner_.view(at + 1, name_end);
    has_root_ = true;
    handler->open(XmlTag{without_prefix(name), attributes_, scanner_, scratch_});
    if (scanner_[end] == '/') {
      handler->close(without_prefix(name));
      return end + 2;
    }
    starts_.push_back(names_.size());
    for (const char c : name) names_.push_back(c);
    return end + 1;
  }

  WIDEN_INLINE std::uint32_t take_end_tag(std::uint32_t at) {
    if (starts_.empty()) return scanner_.fail(at, "an end tag closes nothing");
    const std::string_view name(names_.data() + starts_.back(), names_.size() - starts_.back());
    const std::uint32_t end = scanner_.end_tag_end(at, name);
    if (end == 0) return 0;
    handler->close(without_prefix(name));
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
