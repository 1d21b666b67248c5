// The extent of JSON's tokens and values. simdjson's raw tokens keep digits exact but are not validated; this does it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/batch.hpp"
#include "widen/detail/parse/byte_marks.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Needs no bounds checks: the NUL after a window ends every token. An end of 0 means that the token is not valid.
class JsonScanner {
 public:
  struct Extent {
    std::uint32_t end = 0;  ///< The size of the text if the value runs past it.
    bool balanced = false;
  };

  void open(const Window& window) {
    text_ = window.text.data();
    WIDEN_ASSERT(text_[window.text.size()] == '\0');
    size_ = narrow(window.text.size());
    marks_.mark(*window.kernels, window.text, {'"', '\\', '"', '"'});
  }

  WIDEN_INLINE std::uint32_t string_end(std::uint32_t at, CellKind& kind) const {
    at = marks_.next(at + 1);
    kind = CellKind::json_string;
    if (__builtin_expect(text_[at] == '"', 1)) return at + 1;
    kind = CellKind::json_escaped;
    return escaped_string_end(at);
  }

  WIDEN_INLINE std::uint32_t number_end(std::uint32_t at) const {
    const std::uint32_t first = at + (text_[at] == '-' ? 1 : 0);
    at = digits_end(first);
    if (at == first || (text_[first] == '0' && at != first + 1)) return 0;
    if (text_[at] == '.') {
      const std::uint32_t point = at;
      at = digits_end(point + 1);
      if (at == point + 1) return 0;
    }
    if ((text_[at] | 0x20) != 'e') return at;
    const std::uint32_t exponent = at + (text_[at + 1] == '+' || text_[at + 1] == '-' ? 2 : 1);
    at = digits_end(exponent);
    return at == exponent ? 0 : at;
  }

  /// Reads a string, number, true, false or null. Also NaN and Infinity, which Python writes and Spark reads.
  WIDEN_INLINE std::uint32_t scalar(std::uint32_t at, Cell& cell) const {
    cell.begin = at;
    if (text_[at] == '"') return cell.end = string_end(at, cell.kind);
    cell.kind = CellKind::json_token;
    if (text_[at] <= '9') {
      cell.end = number_end(at);
      return cell.end != 0 ? cell.end : cell.end = special_end(at);
    }
    // true, false and null follow each other unpredictably, so this has no branch. `is_null - 1` is all ones unless it
    // is a null, whose kind and size it then masks to 0.
    const std::uint32_t word = load<std::uint32_t>(text_ + at);
    const std::uint32_t is_null = word == load<std::uint32_t>("null") ? 1 : 0;
    const std::uint32_t is_true = word == load<std::uint32_t>("true") ? 1 : 0;
    const std::uint32_t is_false =
        (load<std::uint64_t>(text_ + at) & low_bits(40)) == load<std::uint64_t>("false\0\0") ? 1 : 0;
    if (is_null + is_true + is_false == 0) return cell.end = special_end(at);
    const std::uint32_t size = 4 + is_false;
    cell.kind = static_cast<CellKind>(static_cast<std::uint32_t>(CellKind::json_token) & (is_null - 1));
    cell.end = at + (size & (is_null - 1));
    return at + size;
  }

  std::uint32_t skip_space(std::uint32_t at) const {
    while (is_space(text_[at])) ++at;
    return at;
  }

  std::uint32_t line_end(std::uint32_t at) const {
    for (at = marks_.next(at); at < size_ && !is_line_end(text_[at]);) at = marks_.next(at + 1);
    return at;
  }

  /// Matches brackets and quotes only. Gives up early where a cut-off record has plainly run into the next.
  Extent extent(std::uint32_t at, bool within_line = false) const {
    std::size_t depth = 0;
    char previous = ',';
    for (; at < size_; ++at) {
      const char c = text_[at];
      if (c == '"') {
        at = closing_quote(at);
        if (at >= size_ || text_[at] != '"') return {std::min(at, size_), false};
      } else if (c == '{' || c == '[') {
        if (previous != ',' && previous != ':' && previous != '[') return {at, false};
        ++depth;
      } else if (depth == 0 && (c == ',' || c == ']' || c == '}' || is_line_end(c))) {
        return {at, true};
      } else if ((c == '}' || c == ']') && --depth == 0) {
        return {at + 1, true};
      } else if (within_line && is_line_end(c)) {
        return {at, false};
      }
      if (!is_space(c)) previous = c;
    }
    return {size_, false};
  }

 private:
  WIDEN_INLINE std::uint32_t digits_end(std::uint32_t at) const {
    while (true) {
      const std::uint64_t word = load<std::uint64_t>(text_ + at);
      // Adding 0x46 sets the top bit of a byte above '9', and subtracting 0x30 that of one below '0'. In `12.5` the
      // point is the first such byte, so the lowest bit is 23 and the digits end after 23 / 8 = 2 bytes.
      const std::uint64_t others = ((word + 0x4646464646464646U) | (word - 0x3030303030303030U)) & 0x8080808080808080U;
      if (others != 0) return at + lowest_bit(others) / 8;
      at += 8;
    }
  }

  WIDEN_NOINLINE std::uint32_t escaped_string_end(std::uint32_t at) const {
    while (text_[at] == '\\') {
      const std::size_t size = json_escape(text_ + at).size;
      if (size == 0) return 0;
      at = marks_.next(at + narrow(size));
    }
    return text_[at] == '"' ? at + 1 : 0;
  }

  WIDEN_COLD std::uint32_t special_end(std::uint32_t at) const {
    for (const std::string_view name : {"NaN", "Infinity", "-Infinity"}) {
      if (std::string_view(text_ + at, size_ - at).starts_with(name)) return at + narrow(name.size());
    }
    return 0;
  }

  /// Gives the closing quote, or the line end or end of text that comes first.
  std::uint32_t closing_quote(std::uint32_t at) const {
    at = marks_.next(at + 1);
    while (at < size_ && text_[at] != '"' && !is_line_end(text_[at])) {
      at = marks_.next(at + (text_[at] == '\\' && !is_line_end(text_[at + 1]) ? 2 : 1));
    }
    return at;
  }

  ByteMarks marks_;
  const char* text_ = nullptr;
  std::uint32_t size_ = 0;
};

inline Column& element_column(Batch& batch, Column& array) {
  Column*& element = lookahead_of(array).inner;
  if (element == nullptr) element = &batch.child(array, "element", Role::element);
  return *element;
}

}}}  // namespace widen
