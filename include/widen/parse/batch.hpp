// A block of records as a tree of columns. A format fills it, and a sink reads it.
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

#include "widen/base/escape.hpp"
#include "widen/base/options.hpp"
#include "widen/base/syntax.hpp"
#include "widen/parse/clues.hpp"
#include "widen/parse/column.hpp"
#include "widen/parse/decode.hpp"
#include "widen/parse/window.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct MalformedRecord {
  static constexpr std::uint32_t dropped = UINT32_MAX;

  std::uint32_t row = dropped;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string reason;
};

namespace detail {

/// The distinct paths that a batch or a profile may hold. Maps need more paths than a schema has fields.
inline std::uint64_t most_paths(const Options& options) { return 20 * options.max_columns + 50'000; }

}  // namespace detail

/// The records of one window, as a tree of columns of cells. Its root has a cell for each record.
class Batch {
 public:
  Batch(const Options& options, Syntax syntax) : options_(options), syntax_(syntax) { columns_.emplace_back(); }
  Batch(Options&&, Syntax) = delete;  ///< It keeps a reference.
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  Window window;
  std::vector<MalformedRecord> malformed;
  std::vector<std::string> notices;  ///< What the format skipped or guessed.
  std::uint64_t dropped_values = 0;  ///< Those that an option leaves out.
  std::uint64_t header_line = 0;     ///< Set where a header names the columns, in their order.
  PassedOver passed_over;

  Syntax syntax() const { return syntax_; }
  std::size_t rows() const { return root().size(); }
  const Column& root() const { return columns_.front(); }
  /// The bytes of a cell, as the input has them.
  std::string_view raw(const Cell& cell) const {
    WIDEN_ASSERT(cell.begin <= cell.end && cell.end <= window.text.size());
    return {window.text.data() + cell.begin, cell.end - cell.begin};
  }

  /// Where in the window a cell stands. For the attribute of an XML row's ancestor that is the start of the row.
  std::uint32_t offset_of(const Cell& cell) const {
    return cell.begin > own_size_ ? root()[cell.parent].begin : cell.begin;
  }

  /// The text of a scalar cell, which may lie in `scratch`.
  WIDEN_INLINE std::string_view text_of(const Cell& cell, std::string& scratch) const {
    if (cell.kind == CellKind::text || cell.kind == CellKind::json_token) return raw(cell);
    if (cell.kind == CellKind::json_string) return inside_quotes(cell);
    return decode(cell, scratch);
  }

  // For formats.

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
    const std::uint32_t row = kept ? detail::narrow(rows()) : MalformedRecord::dropped;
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
    clues_ = {};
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
    for (std::size_t at = hash(parent, name);; ++at) {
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
  const std::vector<std::string>* headings_ = nullptr;
  std::size_t own_size_ = SIZE_MAX;  ///< Of the window's text, if more was added behind it.
};

namespace detail {

/// What the tokenizer, widen's own formats and its sinks do with a batch beyond its public functions.
class BatchInternals {
 public:
  static void clear(Batch& batch) { batch.clear(); }

  static LayoutClues& clues(Batch& batch) { return batch.clues_; }
  static const LayoutClues& clues(const Batch& batch) { return batch.clues_; }

  /// The cells of the header as they are written, where `header_line` is set. Null if the names are made up.
  static const std::vector<std::string>* headings(const Batch& batch) { return batch.headings_; }
  static void set_headings(Batch& batch, const std::vector<std::string>* headings) { batch.headings_ = headings; }

  /// Swaps the window's text for a copy that has more behind it, for values that an earlier window held.
  static void extend_text(Batch& batch, std::string_view longer) {
    batch.own_size_ = std::exchange(batch.window.text, longer).size();
  }

  /// For a column of scalars whose cells were not added in the order of the rows.
  static void sort_cells(Column& column) {
    const auto by_parent = [](const Cell& a, const Cell& b) { return a.parent < b.parent; };
    if (!std::is_sorted(column.cells_.begin(), column.cells_.end(), by_parent))
      std::stable_sort(column.cells_.begin(), column.cells_.end(), by_parent);
  }

  WIDEN_INLINE static bool ends_with_child_of(Column& column, std::uint32_t parent) {
    return !column.cells_.empty() && column.cells_.back().parent == parent;
  }
  static void drop_last_cell(Column& column) { column.cells_.truncate(column.cells_.size() - 1); }

  /// The columns that are part of the batch, at all levels.
  static std::size_t width(const Batch& batch) { return batch.listed_.size(); }

  static Ranges ranges(const Batch& batch, const Column& column) {
    return column.grid_size_ != 0 ? column.grid_ : ranges_of(batch.window.text.data(), column.cells_.data());
  }

  /// Null for a column that is read straight from the index of regular CSV.
  static const Cell* listed_cells(const Column& column) {
    return column.grid_size_ == 0 ? column.cells_.data() : nullptr;
  }

  /// Makes such a column.
  static void set_grid(Batch& batch, Column& column, Ranges ranges, std::size_t size) {
    batch.list(column);
    column.grid_ = ranges;
    column.grid_size_ = size;
    column.grid_quote_ = batch.options_.quote;
  }

  /// A slot of a small cache, in which a format may remember a child column by any hash of its name. The slot may hold
  /// another column or none, so the caller must check what it finds.
  WIDEN_INLINE static Column*& recent_child(Batch& batch, const Column& parent, std::uint64_t hash) {
    return batch
        .recent_[((hash ^ hash >> 32U) + reinterpret_cast<std::uintptr_t>(&parent)) * 0x9E3779B97F4A7C15U >> 54U];
  }
};

inline Error too_many_fields(const Options& options) {
  return input_error(errors::too_many_fields,
                     "The data has more than " + std::to_string(options.max_columns) + " fields",
                     "Raise maxColumns or, where keys are data, declare a MAP with schemaHints");
}

/// The first bytes that `check_not_packed` needs.
inline constexpr std::size_t longest_signature = 10;

inline Status check_not_packed(std::string_view head) {
  constexpr std::array<std::pair<std::string_view, const char*>, 5> signatures{{{"\x1F\x8B", "gzip"},
                                                                                {"\x28\xB5\x2F\xFD", "zstd"},
                                                                                {"PK\x03\x04", "zip"},
                                                                                {"\xFD"
                                                                                 "7zXZ",
                                                                                 "xz"},
                                                                                {"\xD0\xCF\x11\xE0", ""}}};
  const auto* const found = std::find_if(signatures.begin(), signatures.end(),
                                         [head](const auto& known) { return head.starts_with(known.first); });
  const bool is_bzip2 = head.starts_with("BZh") && head.size() >= longest_signature && head.substr(4, 6) == "1AY&SY";
  if (found == signatures.end() && !is_bzip2) return {};
  const std::string compression = is_bzip2 ? "bzip2" : found->second;
  if (compression.empty())
    return input_error(errors::not_text, "The input is a spreadsheet or another document", "Export it as text");
  return input_error(
      errors::not_text,
      "The input is compressed" + std::string(compression == "zip" ? ", an archive or a spreadsheet" : ""),
      "Set compression=" + compression + (compression == "zip" ? " for an archive; export a spreadsheet as text" : ""));
}

inline Error not_utf8(std::string_view found, bool at_start) {
  const bool wide = at_start && (found.starts_with("\xFF\xFE") || found.starts_with("\xFE\xFF") ||
                                 found.substr(0, 2).find('\0') != std::string_view::npos);
  return input_error(errors::invalid_encoding, "The text is not UTF-8: " + cited(found.substr(0, 4)),
                     wide ? "Name its encoding, such as encoding=UTF-16, UTF-16LE or UTF-32"
                          : "Name its encoding, such as encoding=windows-1252 or encoding=ISO-8859-1");
}

inline Error too_deep(const Options& options) {
  return input_error(errors::nesting_too_deep,
                     "The record is nested more than " + std::to_string(options.max_nesting_depth) + " levels deep",
                     "Raise maxNestingDepth");
}

}  // namespace detail
}}  // namespace widen
