// Reads one row element of XML into columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/parse/xml_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Each reader returns the offset after what it read, or 0 after a fault.
class XmlRow {
 public:
  XmlRow(const Options& options, XmlScanner& scanner, NilNames& nil_names)
      : options_(options), scanner_(scanner), nil_names_(nil_names) {}

  /// Adds the row whose start tag is at `at`, or nothing.
  std::uint32_t read(Batch& batch, std::uint32_t at, std::uint32_t name_end) {
    batch_ = &batch;
    text_ = batch.window.text.data();
    excluded_ = 0;
    has_lane_ = batch.window.kernels->fast_lanes && !options_.exclude_attribute;
    const std::size_t known_nil_names = nil_names_.size();
    if (lookahead_of(batch.root()).size == 0) lookahead_of(batch.root()).learn(scanner_.view(at + 1, name_end));
    const std::uint32_t end = read_element(batch.root(), at, name_end, 0, 1);
    if (end == 0) {
      batch.roll_back(at);
      nil_names_.truncate(known_nil_names);
    } else {
      batch.dropped_values += excluded_;
    }
    return end;
  }

 private:
  struct Content {
    bool attributes = false;
    bool children = false;
    bool text = false;
  };

  std::uint32_t read_element(Column& column, std::uint32_t begin, std::uint32_t name_end, std::uint32_t parent,
                             std::size_t depth) {
    const std::size_t known_nil_names = nil_names_.size();
    Content content{.attributes = depth == 1};  // A row is an object even if it has only text.
    std::uint32_t at = name_end;
    if (text_[at] != '>') {
      const std::uint32_t tag_end = has_lane_ ? read_plain_attributes(column, at, content) : 0;
      at = tag_end != 0 ? tag_end : read_attributes(column, at, content);
      if (at == 0) return 0;
    }
    Cell leaf{begin, begin, parent, CellKind::null};
    if (text_[at] == '/') {
      at += 2;
    } else {
      at = read_content(column, at + 1, depth, content, leaf);
      if (at != 0) at = read_end_tag(column, at, begin, name_end);
      if (at == 0) return 0;
    }
    if (nil_names_.size() != known_nil_names) nil_names_.truncate(known_nil_names);
    if (content.attributes || content.children) {
      leaf = {begin, at, parent, content.children && content.text ? CellKind::xml_mixed : CellKind::object};
    }
    batch_->add(column, leaf);
    return at;
  }

  /// Reads up to the end tag. The text of an element that has nothing else goes to `leaf`.
  WIDEN_INLINE std::uint32_t read_content(Column& column, std::uint32_t at, std::size_t depth, Content& content,
                                          Cell& leaf) {
    Column** expected = &lookahead_of(column).first_child;
    const std::uint32_t index = narrow(column.size());
    while (true) {
      Cell piece{scanner_.skip_space(at), 0, index};
      const std::uint32_t tag = scanner_.text_end(piece.begin, piece.kind);
      if (tag == 0) return 0;
      const bool closes = text_[tag + 1] == '/';
      const bool only_text = closes && !content.children;
      if (tag != piece.begin || only_text) {
        set_extent(piece, at, tag);
        if (only_text && !content.attributes) {
          leaf = {piece.begin, piece.end, leaf.parent, piece.kind};
        } else {
          add_text(column, piece, only_text, content);
        }
      }
      if (closes) return tag;
      content.children = true;
      at = read_child(column, tag, index, depth, expected);
      if (at == 0) return 0;
    }
  }

  WIDEN_INLINE void set_extent(Cell& piece, std::uint32_t untrimmed, std::uint32_t end) const {
    if (options_.ignore_surrounding_spaces) {
      while (end > piece.begin && static_cast<unsigned char>(text_[end - 1]) <= ' ') --end;
    } else if (piece.begin != untrimmed) {
      piece.begin = untrimmed;
      if (piece.kind == CellKind::text) piece.kind = CellKind::xml_text;  // The space may hold a CR.
    }
    piece.end = end;
  }

  WIDEN_INLINE void add_text(Column& column, const Cell& piece, bool only_text, Content& content) {
    // Space and comments between children are layout, not text.
    const std::string_view text = batch_->text_of(piece, scratch_);
    if ((only_text ? text : trim_front(text)).empty()) return;
    Column*& inner = lookahead_of(column).inner;
    if (inner == nullptr) inner = &batch_->child(column, options_.value_tag, Role::text);
    batch_->add(*inner, piece);
    content.text = true;
  }

  WIDEN_INLINE std::uint32_t read_child(Column& column, std::uint32_t tag, std::uint32_t index, std::size_t depth,
                                        Column**& expected) {
    if (depth >= options_.max_nesting_depth) return scanner_.refuse(tag, too_deep(options_));
    Column* child = *expected;
    std::uint32_t name_end = 0;
    if (child != nullptr && lookahead_of(*child).matches(text_ + tag + 1) &&
        !is_xml_name_byte(text_[tag + 1 + lookahead_of(*child).size])) {
      name_end = tag + 1 + lookahead_of(*child).size;
    } else {
      name_end = scanner_.name_end(tag + 1);
      if (name_end == 0) return 0;
      child = *expected = find(column, scanner_.view(tag + 1, name_end), Role::member);
      if (child == nullptr) return 0;
    }
    expected = &lookahead_of(*child).next_sibling;
    return read_element(*child, tag, name_end, index, depth + 1);
  }

  WIDEN_INLINE std::uint32_t read_end_tag(const Column& column, std::uint32_t at, std::uint32_t begin,
                                          std::uint32_t name_end) {
    const std::uint32_t size = name_end - begin - 1;
    // With prefixes dropped a column has several spellings, and only the start tag knows the right one.
    if (!options_.ignore_namespace && lookahead_of(column).matches(text_ + at + 2) && text_[at + 2 + size] == '>') {
      return at + 3 + size;
    }
    return scanner_.end_tag_end(at, scanner_.view(begin + 1, name_end));
  }

  WIDEN_NOINLINE Column* find(Column& column, std::string_view spelling, Role role) {
    std::string_view name =
        options_.ignore_namespace && !spelling.starts_with("xmlns:") ? local_name(spelling) : spelling;
    if (role == Role::attribute) {
      // Names match in any letter case, so `_value` would be the same field as `_VALUE`.
      scratch_ = options_.attribute_prefix;
      scratch_ += name;
      if (equal_ignoring_case(scratch_, options_.value_tag))
        scratch_ = "_" + options_.attribute_prefix + fold_case(name);
      name = scratch_;
    }
    Column& child = batch_->child(column, name, role);
    if (lookahead_of(child).size == 0) {
      lookahead_of(child).learn(spelling);
      lookahead_of(child).is_about_nil = NilNames::concerns(spelling);
    }
    if (!batch_->has_too_many_paths()) return &child;
    scanner_.refuse(narrow(static_cast<std::size_t>(spelling.data() - text_)), too_many_fields(options_));
    return nullptr;
  }

  /// The lane for a start tag, which expects the names that came last time. It gives up with 0, and nothing added, at a
  /// fault or at a name about xsi:nil. A name that is given twice shows in its column, so none need be compared.
  WIDEN_NOINLINE std::uint32_t read_plain_attributes(Column& column, std::uint32_t at, Content& content) {
    const char* const text = text_;
    const std::uint32_t index = narrow(column.size());
    Column** expected = &lookahead_of(column).first_attribute;
    filled_.clear();
    while (true) {
      const std::uint32_t name = scanner_.skip_space(at + (text[at] == ' ' ? 1 : 0));
      if (scanner_.ends_tag(name)) {
        content.attributes = content.attributes || !filled_.empty();
        return name;
      }
      if (name == at) break;
      Column* child = *expected;
      const Lookahead* const known = child == nullptr ? nullptr : &lookahead_of(*child);
      if (known != nullptr && known->matches(text + name) && text[name + known->size] == '=' && !known->is_about_nil) {
        at = name + known->size;
      } else {
        at = scanner_.name_end(name);
        if (at == 0 || text[at] != '=' || NilNames::concerns(scanner_.view(name, at))) break;
        child = *expected = find(column, scanner_.view(name, at), Role::attribute);
        if (child == nullptr) break;
      }
      Cell value;
      at = scanner_.value_end(at + 1, value);
      if (at == 0 || BatchInternals::ends_with_child_of(*child, index)) break;
      add_attribute(*child, value, index);
      filled_.push_back(child);
      expected = &lookahead_of(*child).next_sibling;
    }
    for (Column* const child : filled_) BatchInternals::drop_last_cell(*child);
    return 0;
  }

  WIDEN_INLINE void add_attribute(Column& column, Cell value, std::uint32_t parent) {
    if (options_.ignore_surrounding_spaces) {
      value.begin = scanner_.skip_space(value.begin);
      set_extent(value, value.begin, value.end);
    }
    value.parent = parent;
    batch_->add(column, value);
  }

  std::uint32_t read_attributes(Column& column, std::uint32_t at, Content& content) {
    at = scanner_.attributes_end(at, attributes_);
    if (at == 0) return 0;
    nil_names_.learn(attributes_, *batch_);
    Column** expected = &lookahead_of(column).first_attribute;
    for (const XmlAttribute& attribute : attributes_) {
      if (nil_names_.contains(attribute.name)) continue;
      if (options_.exclude_attribute) {
        ++excluded_;
        continue;
      }
      Column* child = *expected;
      if (child == nullptr || lookahead_of(*child).size != attribute.name.size() ||
          !lookahead_of(*child).matches(attribute.name.data())) {
        child = *expected = find(column, attribute.name, Role::attribute);
        if (child == nullptr) return 0;
      }
      expected = &lookahead_of(*child).next_sibling;
      add_attribute(*child, attribute.value, narrow(column.size()));
      content.attributes = true;
    }
    return at;
  }

  const Options& options_;
  XmlScanner& scanner_;
  NilNames& nil_names_;
  Batch* batch_ = nullptr;
  const char* text_ = nullptr;
  std::vector<XmlAttribute> attributes_;
  std::vector<Column*> filled_;  ///< The lane has filled these from the tag that it is reading.
  bool has_lane_ = false;
  std::string scratch_;
  std::uint64_t excluded_ = 0;
};

}}}  // namespace widen
