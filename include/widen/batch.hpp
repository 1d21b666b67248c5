// A window of text, and its records as a tree of columns. A format fills a batch, and a sink reads it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/cells.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/parse/clues.hpp"
#include "widen/detail/parse/decode.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

struct Position {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  std::uint64_t line_start = 0;  ///< The offset at which that line began.
};

}  // namespace detail

/// Holds the bytes that a format parses in one call, and knows their place in the input.
class Window {
 public:
  /// The text is valid UTF-8 and is followed by a NUL. There are 64 readable bytes on both sides.
  std::string_view text;
  detail::Position start;
  bool last = false;  ///< The input ends here.
  bool full = false;  ///< The window is as large as maxRecordSize allows.
  /// A format that can be split among threads leaves a record that starts here or later.
  std::size_t stop = SIZE_MAX;
  /// Lines are counted by this byte. A format may change it before it uses any text.
  char line_end = '\n';
  const detail::Kernels* kernels = nullptr;

  /// No window is larger unless its first record is.
  static constexpr std::size_t usual_limit = std::size_t{4} << 20U;

  /// Cells take far more memory than their text, so here a format first makes sure that the record ends.
  bool is_grown() const { return text.size() > usual_limit && !last; }

  void move_to(std::string_view bytes, detail::Position position) {
    text = bytes;
    start = position;
    lines_before_.clear();
    known_ = {0, 0};
  }

  /// A format that knows how many line ends stand before an offset saves counting them.
  void note_lines(std::size_t at, std::uint64_t line_ends) { known_ = {at, line_ends}; }

  std::uint64_t line_at(std::size_t at) const {
    WIDEN_ASSERT(at <= text.size());
    if (at == known_.first) return start.line + known_.second;
    const auto count = [this](std::size_t from, std::size_t size) {
      return kernels->count_byte(text.data() + from, size, line_end);
    };
    if (lines_before_.empty()) lines_before_.push_back(0);
    while (lines_before_.size() <= at / stretch) {
      lines_before_.push_back(lines_before_.back() + count((lines_before_.size() - 1) * stretch, stretch));
    }
    return start.line + lines_before_[at / stretch] + count(at - at % stretch, at % stretch);
  }

  detail::Position position_at(std::size_t at) const {
    detail::Position position{start.offset + at, line_at(at), start.line_start};
    if (position.line != start.line) position.line_start = start.offset + text.rfind(line_end, at - 1) + 1;
    return position;
  }

  /// Gives the error with the line and the column of a byte of the window.
  Error at(std::size_t offset, Error error) const {
    const detail::Position position = position_at(offset);
    error.line = position.line;
    error.column = position.offset - position.line_start + 1;
    return error;
  }

 private:
  static constexpr std::size_t stretch = 4096;
  /// Line ends before each stretch, counted on demand: few values are ever asked for their line.
  mutable std::vector<std::uint64_t> lines_before_;
  std::pair<std::size_t, std::uint64_t> known_;
};

/// Tells what a format did with a window.
struct Parsed {
  std::size_t used = 0;  ///< This covers whole records only. The rest comes again, with more behind it.
  bool stopped = false;  ///< A record starts at `used`, which is at or past the window's `stop`.
};

namespace detail {

struct MalformedRecord {
  static constexpr std::uint32_t dropped = UINT32_MAX;

  std::uint32_t row = dropped;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string reason;
  /// A short row that fills its columns is not spoiled, and nor is a sound one that is set aside, such as one of
  /// totals.
  bool is_spoiled = true;
};

/// The distinct paths that a batch or a profile may hold. Maps need more paths than a schema has fields.
inline std::uint64_t most_paths(const Options& options) { return 20 * options.max_columns + 50'000; }

}  // namespace detail

/// Holds the records of one window, as a tree of columns of cells. Its root has a cell for each record.
class Batch {
 public:
  Batch(const Options& options, Syntax syntax) : options_(options), syntax_(syntax) { columns_.emplace_back(); }
  Batch(Options&&, Syntax) = delete;  ///< It keeps a reference.
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  Window window;
  std::vector<detail::MalformedRecord> malformed;
  std::vector<std::string> notices;  ///< These tell what the format has skipped or guessed.
  std::uint64_t dropped_values = 0;  ///< This counts the values that an option leaves out.
  std::uint64_t header_line = 0;     ///< A format sets this where a header names the columns, in their order.
  detail::PassedOver passed_over;
  std::vector<detail::PassedText> passed_texts;

  Syntax syntax() const { return syntax_; }
  std::size_t rows() const { return root().size(); }
  const Column& root() const { return columns_.front(); }

  /// Gives the bytes of a cell, as the input has them.
  std::string_view raw(const Cell& cell) const {
    WIDEN_ASSERT(cell.begin <= cell.end && cell.end <= window.text.size());
    return {window.text.data() + cell.begin, cell.end - cell.begin};
  }

  /// Tells where in the window a cell stands. For a value from around the rows that is the start of its row.
  std::uint32_t offset_of(const Cell& cell) const {
    return cell.begin > own_size_ ? root()[cell.parent].begin : cell.begin;
  }

  /// Gives the decoded text of a scalar cell, which may lie in `scratch`.
  WIDEN_INLINE std::string_view text_of(const Cell& cell, std::string& scratch) const {
    if (cell.kind == CellKind::text || cell.kind == CellKind::json_token) return raw(cell);
    if (cell.kind == CellKind::json_string) return inside_quotes(cell);
    return decode(cell, scratch);
  }

  /// This and the next functions are for a format, which fills the batch.
  Column& root() { return columns_.front(); }

  /// Finds or makes a column. The reference holds for this batch, and for later ones while `generation()` stays.
  Column& child(Column& parent, std::string_view name, Role role = Role::member) {
    if (2 * columns_.size() >= slots_.size()) grow_slots();
    Column*& slot = slot_for(&parent, name, role);
    if (slot == nullptr) {
      slot = &columns_.emplace_back();
      slot->parent_ = &parent;
      slot->name_ = name;
      slot->role_ = role;
    }
    return *slot;
  }

  /// A record is a cell of the root. Add it after its members, whose `parent` is `rows()` until then.
  WIDEN_INLINE void add(Column& column, const Cell& cell) {
    WIDEN_ASSERT(cell.begin <= cell.end && cell.end <= window.text.size());
    if (!column.listed_) list(column);
    column.cells_.push_back(cell);
  }

  /// Makes a column part of the batch even if it gets no cell.
  WIDEN_NOINLINE void list(Column& column) {
    if (column.listed_) return;
    column.listed_ = true;
    listed_.push_back(&column);
    if (column.parent_ != nullptr) column.parent_->children_.push_back(&column);
  }

  /// Takes back the cells of an unfinished record that began at `offset`.
  void roll_back(std::size_t offset) {
    for (Column* column : listed_) {
      detail::Buffer<Cell>& cells = column->cells_;
      while (!cells.empty() && cells.back().begin >= offset) cells.truncate(cells.size() - 1);
    }
  }

  /// Does what `mode` says. Under PERMISSIVE the record becomes a row, with whatever members were added for it.
  Status add_malformed(std::size_t begin, std::size_t end, std::string reason) {
    if (options_.mode == ParseMode::fail_fast) {
      return window.at(
          begin, detail::input_error(
                     errors::malformed_record,
                     "The record " + detail::cited(window.text.substr(begin, end - begin)) + " is malformed: " + reason,
                     "Mend it, or keep its text with mode=PERMISSIVE"));
    }
    const bool kept = options_.mode == ParseMode::permissive;
    const std::uint32_t row = kept ? detail::narrow(rows()) : detail::MalformedRecord::dropped;
    malformed.push_back({row, detail::narrow(begin), detail::narrow(end), std::move(reason)});
    if (kept) add(root(), {detail::narrow(begin), detail::narrow(end), 0, CellKind::object});
    return {};
  }

  bool has_too_many_paths() const { return columns_.size() > detail::most_paths(options_); }
  std::uint64_t generation() const { return generation_; }

  /// A format whose records may be very short ends its batch once this is true, since each row takes room in each
  /// column.
  bool has_enough_rows() const { return rows() >= (window.is_grown() ? 1 : options_.tuning.most_rows); }

 private:
  friend class detail::BatchInternals;

  void clear() {
    for (Column* column : listed_) {
      column->listed_ = false;
      column->cells_.clear();
      column->grid_size_ = 0;
      column->children_.clear();
      if (column->parent_ != nullptr) column->parent_->children_.clear();
    }
    // Keys that are data, as in a map, would otherwise pile up without end.
    if (columns_.size() > kept_columns && columns_.size() > 2 * listed_.size()) forget_columns();
    listed_.clear();
    malformed.clear();
    notices.clear();
    dropped_values = 0;
    passed_over.clear();
    passed_texts.clear();
    clues_ = {};
    file_clues_ = {};
    own_size_ = SIZE_MAX;
  }

  static constexpr std::size_t kept_columns = 50'000;

  std::string_view inside_quotes(const Cell& cell) const {
    return {window.text.data() + cell.begin + 1, cell.end - cell.begin - 2};
  }

  std::string_view decode(const Cell& cell, std::string& scratch) const {
    switch (cell.kind) {
      case CellKind::csv_quoted:
        return detail::unquote_csv(inside_quotes(cell), options_.quote, options_.escape, scratch);
      case CellKind::json_escaped:
        return detail::unescape_json(inside_quotes(cell), scratch);
      case CellKind::xml_text:
      case CellKind::xml_attribute: {
        const std::string_view text = detail::decode_xml(raw(cell), cell.kind == CellKind::xml_attribute, scratch);
        return options_.ignore_surrounding_spaces ? detail::trim(text) : text;
      }
      default:
        return raw(cell);
    }
  }

  WIDEN_INLINE static std::uint64_t hash(const Column* parent, std::string_view name) {
    const auto mix = [](std::uint64_t state, std::uint64_t word) {
      const detail::UInt128 product = detail::UInt128{state ^ word} * 0x9E3779B97F4A7C15U;
      return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    };
    std::uint64_t state = mix(reinterpret_cast<std::uintptr_t>(parent), name.size());
    const char* const text = name.data();
    const std::size_t size = name.size();
    if (size >= 8) {
      for (std::size_t at = 0; at + 8 < size; at += 8) state = mix(state, detail::load<std::uint64_t>(text + at));
      return mix(state, detail::load<std::uint64_t>(text + size - 8));
    }
    if (size >= 4) {
      const std::uint64_t last = detail::load<std::uint32_t>(text + size - 4);
      return mix(state, last << 32U | detail::load<std::uint32_t>(text));
    }
    const auto byte = [text](std::size_t at) { return std::uint64_t{static_cast<unsigned char>(text[at])}; };
    return size == 0 ? state : mix(state, byte(0) | byte(size / 2) << 8U | byte(size - 1) << 16U);
  }

  WIDEN_INLINE Column*& slot_for(const Column* parent, std::string_view name, Role role) {
    for (auto at = static_cast<std::size_t>(hash(parent, name));; ++at) {
      Column*& slot = slots_[at & (slots_.size() - 1)];
      if (slot == nullptr || (slot->parent_ == parent && slot->role_ == role && slot->name_ == name)) return slot;
    }
  }

  WIDEN_COLD void grow_slots() {
    slots_.assign(std::max<std::size_t>(256, 4 * slots_.size()), nullptr);
    for (Column& column : columns_) slot_for(column.parent_, column.name_, column.role_) = &column;
  }

  void forget_columns() {
    columns_.clear();
    columns_.emplace_back();
    slots_.clear();
    recent_ = {};
    ++generation_;
  }

  const Options& options_;
  Syntax syntax_;
  std::deque<Column> columns_;
  std::vector<Column*> slots_;
  std::array<Column*, 1024> recent_{};
  std::vector<Column*> listed_;
  std::uint64_t generation_ = 0;
  detail::LayoutClues clues_;
  detail::FileClues file_clues_;

  std::size_t own_size_ = SIZE_MAX;  ///< This is the size of the window's own text, if more was added behind it.
};

}}  // namespace widen
