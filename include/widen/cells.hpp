// The cells that one path of the data has in one batch.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/bytes.hpp"
#include "widen/detail/simd/kernels.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells by whose rules the values of a format are read. A format of your own takes one of the three. Profiles store
/// these numbers.
enum class Syntax : std::uint8_t { csv, json, xml };

/// Tells how the bytes of a cell are to be read. `Batch::text_of` decodes any of them.
enum class CellKind : std::uint32_t {
  null,           ///< The range is empty.
  text,           ///< The bytes are the text, and no bytes mean null.
  csv_quoted,     ///< The range includes the quotes.
  xml_text,       ///< The text has references, CDATA, comments or CRs.
  xml_attribute,  ///< The value has references, tabs or line ends.
  json_string,    ///< The range includes the quotes, and has no escape.
  json_escaped,   ///< The range includes the quotes, and has an escape.
  json_token,     ///< It is a number, true or false.
  object,         ///< Its members are in the child columns.
  xml_mixed,      ///< It is an object in which text and elements mix.
  array,          ///< Its items are in the child column whose role is `element`.
};

/// Stands for one value of the input, as a range of bytes.
struct Cell {
  std::uint32_t begin = 0;  ///< Both offsets are in the window's text.
  std::uint32_t end = 0;
  std::uint32_t parent =
      0;  ///< This is the index of the enclosing cell in the parent column, and so at the top the row.
  CellKind kind = CellKind::null;

  bool is_object() const { return kind == CellKind::object || kind == CellKind::xml_mixed; }
  bool is_nested() const { return detail::is_among(kind, CellKind::object, CellKind::xml_mixed, CellKind::array); }
};

/// Tells what a column is to its parent. Profiles store these numbers.
enum class Role : std::uint8_t {
  member,
  attribute,
  text,       ///< It has the text of an XML element that also has attributes or children.
  element,    ///< It has the items of arrays.
  surplus,    ///< It has CSV cells from past the header's width.
  partition,  ///< It has the value of a key=value folder.
};

class Column;

namespace detail {

/// A column's name as the input spells it, and the columns that followed last time: a key is usually known by two
/// word comparisons, without a hash.
struct Lookahead {
  Column* first_child = nullptr;
  Column* next_sibling = nullptr;
  Column* inner = nullptr;  ///< The `element` or `text` child.
  Column* first_attribute = nullptr;
  std::array<std::uint64_t, 2> words{1, 1};  ///< Matches nothing until `learn`.
  std::array<std::uint64_t, 2> masks{};
  std::uint32_t size = 0;
  bool is_about_nil = false;  ///< An XML attribute that may be xsi:nil, or bind its namespace.
  std::string whole;          ///< This has the spelling if it is longer than the words.

  void learn(std::string_view spelling) {
    const std::size_t head = std::min(spelling.size(), sizeof words);
    words = masks = {};
    std::memcpy(words.data(), spelling.data(), head);
    std::memset(masks.data(), 0xFF, head);
    size = narrow(spelling.size());
    whole = spelling.size() > head ? spelling : "";
  }

  /// For `"id":` the first mask has five bytes of ones, so the text matches if it starts with those five, whatever
  /// follows.
  /// `text` must end in a NUL, which no spelling contains, and have padding behind it.
  WIDEN_INLINE bool matches(const char* text) const {
    const std::uint64_t first = (load<std::uint64_t>(text) & masks[0]) ^ words[0];
    const std::uint64_t second = (load<std::uint64_t>(text + 8) & masks[1]) ^ words[1];
    return (first | second) == 0 && (size <= sizeof words || matches_rest(text));
  }

  /// The last word overlaps the one before it.
  WIDEN_INLINE bool matches_rest(const char* text) const {
    const auto is_same = [&](std::size_t at) {
      return load<std::uint64_t>(text + at) == load<std::uint64_t>(&whole[at]);
    };
    for (std::size_t at = sizeof words; at + 8 < size; at += 8) {
      if (!is_same(at)) return false;
    }
    return is_same(size - 8);
  }
};

inline Lookahead& lookahead_of(Column& column);
inline const Lookahead& lookahead_of(const Column& column);
class BatchInternals;
class StripObserver;

/// Tells who profiles a column of the batch at hand, and how many of its cells that has seen.
struct Observation {
  StripObserver* observer = nullptr;
  std::size_t cells = 0;
};

/// Makes the cell of regular CSV that has these bytes. There a cell is quoted if it begins with the quote.
WIDEN_INLINE Cell indexed_cell(const char* text, std::uint32_t begin, std::uint32_t end, std::size_t row, char quote) {
  return {begin, end, narrow(row), quote != '\0' && text[begin] == quote ? CellKind::csv_quoted : CellKind::text};
}

}  // namespace detail

/// Holds the cells that one path has in a Batch.
class Column {
 public:
  const std::string& name() const { return name_; }
  Role role() const { return role_; }

  /// Gives null for the root, whose cells are the records.
  const Column* parent() const { return parent_; }

  /// Gives the columns below it that occur in this batch. One may have no cells.
  std::span<Column* const> children() const { return children_; }
  std::size_t size() const { return grid_size_ + cells_.size(); }

  /// Cells are in the order of the input. Two with one parent are a duplicate key or a repeated element.
  WIDEN_INLINE Cell operator[](std::size_t index) const {
    WIDEN_ASSERT(index < size());
    if (grid_size_ == 0) return cells_[index];
    return detail::indexed_cell(grid_.text, grid_.begin(index), grid_.end(index), index, grid_quote_);
  }

  /// Tells whether two cells share a parent.
  bool repeats() const {
    std::uint32_t shared = 0;
    for (std::size_t i = 1; i < cells_.size(); ++i) shared |= cells_[i].parent == cells_[i - 1].parent ? 1U : 0U;
    return shared != 0;
  }

 private:
  friend class Batch;
  friend class detail::BatchInternals;
  friend detail::Lookahead& detail::lookahead_of(Column& column);
  friend const detail::Lookahead& detail::lookahead_of(const Column& column);

  detail::Lookahead lookahead_;

  detail::Buffer<Cell> cells_;
  bool listed_ = false;
  bool is_text_ = false;
  Role role_ = Role::member;
  char grid_quote_ = '\0';
  Column* parent_ = nullptr;
  std::string name_;
  std::vector<Column*> children_;
  // Regular CSV is read straight from its index, with no Cell ever written.
  detail::Ranges grid_;
  std::size_t grid_size_ = 0;
  mutable detail::Observation observation_;
};

inline detail::Lookahead& detail::lookahead_of(Column& column) { return column.lookahead_; }
inline const detail::Lookahead& detail::lookahead_of(const Column& column) { return column.lookahead_; }

}}  // namespace widen
