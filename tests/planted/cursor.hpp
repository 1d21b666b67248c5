// What the three small parsers share: a place in the text, and the one bug that is planted in this run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace planted {

class Cursor {
 public:
  /// With an empty `bug` the parser is sound.
  Cursor(std::string_view text, std::string_view bug) : rest_(text), size_(text.size()), bug_(bug) {}

 protected:
  bool has(std::string_view bug) const { return bug == bug_; }
  bool at_end() const { return rest_.empty(); }
  std::size_t offset() const { return size_ - rest_.size(); }
  bool sees(std::string_view start) const { return rest_.starts_with(start); }
  bool sees_one_of(std::string_view bytes) const { return !at_end() && bytes.find(rest_[0]) != std::string_view::npos; }

  bool take(std::string_view start) {
    const bool is_there = sees(start);
    if (is_there) rest_.remove_prefix(start.size());
    return is_there;
  }

  std::string take_bytes(std::size_t count) {
    std::string bytes(rest_.substr(0, count));
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  std::string take_until(std::string_view end) { return take_bytes(rest_.find(end)); }
  std::string take_until_one_of(std::string_view bytes) { return take_bytes(rest_.find_first_of(bytes)); }
  std::string take_all_of(std::string_view bytes) { return take_bytes(rest_.find_first_not_of(bytes)); }

  std::string in_utf8(std::uint32_t point) const {
    const auto byte = [](std::uint32_t value) { return static_cast<char>(value); };
    const auto tail = [&](unsigned shift) { return byte(0x80U | (point >> shift & 0x3FU)); };
    if (point < 0x80 || (point < 0x100 && has("an escape below 256 is one byte"))) return {byte(point)};
    if (point < 0x800 || (point == 0x800 && has("U+0800 gets two bytes"))) return {byte(0xC0U | point >> 6U), tail(0)};
    if (point < 0x10000) return {byte(0xE0U | point >> 12U), tail(6), tail(0)};
    return {byte(0xF0U | point >> 18U), tail(12), tail(6), tail(0)};
  }

 private:
  std::string_view rest_;
  std::size_t size_;
  std::string_view bug_;
};

}  // namespace planted
