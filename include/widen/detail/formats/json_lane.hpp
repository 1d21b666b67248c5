// The fast lane for JSON records: it expects the keys that came last time and builds no index of the text.
// It never rejects a record. What it cannot finish goes to simdjson, and tests hold the two to the same cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/json_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Each reader returns the offset after its value, or 0 to give up.
class JsonLane {
 public:
  JsonLane(const Options& options, const JsonScanner& scanner, Batch& batch, bool spans_lines)
      : scanner_(scanner),
        batch_(batch),
        text_(batch.window.text.data()),
        max_depth_(options.max_nesting_depth),
        spans_lines_(spans_lines) {}

  /// Adds the members of the object at `at`, but not its own cell.
  std::uint32_t read_members(Column& column, std::uint32_t at, std::size_t depth) {
    const char* const text = text_;
    const std::uint32_t index = narrow(column.size());
    Column** expected = &lookahead_of(column).first_child;
    at = skip_space(at + 1);
    if (text[at] == '}') return at + 1;
    while (true) {
      Column* member = *expected;
      if (member != nullptr && lookahead_of(*member).matches(text + at)) {
        at += lookahead_of(*member).size;
      } else {
        at = read_key(column, at, *expected);
        if (at == 0) return 0;
        member = *expected;
      }
      at = read_value(*member, at, index, depth);
      if (at == 0) return 0;
      if (text[at] != ',') {
        at = skip_space(at);
        if (text[at] != ',') return text[at] == '}' ? at + 1 : 0;
      }
      at = skip_space(at + 1);
      expected = &lookahead_of(*member).next_sibling;
    }
  }

  WIDEN_INLINE std::uint32_t skip_space(std::uint32_t at) const {
    if (__builtin_expect(text_[at] > ' ', 1)) return at;
    if (text_[at] == ' ' && text_[at + 1] > ' ') return at + 1;
    while (is_blank(text_[at]) || (spans_lines_ && is_line_end(text_[at]))) ++at;
    return at;
  }

 private:
  /// Reads a key that does not follow the one before it as it did last time.
  WIDEN_INLINE std::uint32_t read_key(Column& column, std::uint32_t at, Column*& member) {
    Cell key{at};
    key.end = text_[at] == '"' ? scanner_.string_end(at, key.kind) : 0;
    if (key.end == 0) return 0;
    // The hash is of the first and the last eight bytes of the key. `lacking` is 8 - size for a shorter key and else 0,
    // with no branch: size - 8 then wraps and has its top bit set. The final shift drops the bytes that are past such a
    // key.
    const std::uint32_t size = key.end - at - 1;
    const std::uint32_t lacking = (8 - size) & (0 - ((size - 8) >> 31U));
    const std::uint64_t ends =
        load<std::uint64_t>(text_ + at + 1) + 2 * load<std::uint64_t>(text_ + key.end + lacking - 8);
    Column*& recent = BatchInternals::recent_child(batch_, column, ends << (8 * lacking));
    if (recent != nullptr && recent->parent() == &column && lookahead_of(*recent).matches(text_ + at)) {
      member = recent;
      // Usually the colon follows at once. The next value is then read while the column is still being looked up.
      if (text_[key.end] == ':') [[likely]]
        return key.end + 1;
      return at + lookahead_of(*recent).size;
    }
    return learn_key(column, key, member, recent);
  }

  WIDEN_NOINLINE std::uint32_t learn_key(Column& column, Cell key, Column*& member, Column*& recent) {
    const std::uint32_t at = key.begin;
    const std::uint32_t colon = skip_space(key.end);
    if (text_[colon] != ':') return 0;
    member = recent = &batch_.child(column, batch_.text_of(key, scratch_));
    if (lookahead_of(*member).size != colon + 1 - at) {
      if (batch_.has_too_many_paths()) return 0;
      lookahead_of(*member).learn({text_ + at, colon + 1 - at});
    }
    return colon + 1;
  }

  WIDEN_INLINE std::uint32_t read_value(Column& column, std::uint32_t at, std::uint32_t parent, std::size_t depth) {
    at = skip_space(at);
    if ((text_[at] | 0x20) == '{') return read_nested(column, at, parent, depth);
    Cell cell{0, 0, parent};
    const std::uint32_t end = scanner_.scalar(at, cell);
    if (end != 0) batch_.add(column, cell);
    return end;
  }

  std::uint32_t read_nested(Column& column, std::uint32_t at, std::uint32_t parent, std::size_t depth) {
    if (depth >= max_depth_) return 0;
    const bool is_object = text_[at] == '{';
    const std::uint32_t end = is_object ? read_members(column, at, depth + 1) : read_items(column, at, depth + 1);
    if (end != 0) batch_.add(column, {at, end, parent, is_object ? CellKind::object : CellKind::array});
    return end;
  }

  std::uint32_t read_items(Column& column, std::uint32_t at, std::size_t depth) {
    const std::uint32_t index = narrow(column.size());
    at = skip_space(at + 1);
    if (text_[at] == ']') return at + 1;
    Column& element = element_column(batch_, column);
    while (true) {
      at = read_value(element, at, index, depth);
      if (at == 0) return 0;
      at = skip_space(at);
      if (text_[at] != ',') return text_[at] == ']' ? at + 1 : 0;
      ++at;
    }
  }

  const JsonScanner& scanner_;
  Batch& batch_;
  const char* text_;
  std::size_t max_depth_;
  bool spans_lines_;
  std::string scratch_;
};

}}}  // namespace widen
