// What the tokenizer, widen's own formats and its sinks do with a batch beyond its public functions, and their errors.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/base/sorting.hpp"
#include "widen/detail/parse/indexed_cells.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds what the tokenizer, widen's own formats and its sinks do with a batch beyond its public functions.
class BatchInternals {
 public:
  static void clear(Batch& batch) { batch.clear(); }

  static LayoutClues& clues(Batch& batch) { return batch.clues_; }
  static const LayoutClues& clues(const Batch& batch) { return batch.clues_; }

  static FileClues& file_clues(Batch& batch) { return batch.file_clues_; }
  static const FileClues& file_clues(const Batch& batch) { return batch.file_clues_; }

  /// Counts a line or a value that is no part of the table, and keeps its text. `at` is its offset in the window.
  static void pass_over(Batch& batch, const std::string& what, std::string_view text, std::size_t at) {
    add_passed_over(batch.passed_over, what, 1);
    batch.passed_texts.push_back({what, std::string(text), batch.window.line_at(at)});
  }

  /// Says that the input has marked the column's cells as text, whatever they look like.
  static void mark_as_text(Column& column) { column.is_text_ = true; }
  static bool is_marked_as_text(const Column& column) { return column.is_text_; }

  static Observation& observation(const Column& column) { return column.observation_; }

  /// Swaps the window's text for a copy that has more behind it, for values that an earlier window held.
  static void extend_text(Batch& batch, std::string_view longer) {
    batch.own_size_ = std::exchange(batch.window.text, longer).size();
  }

  /// Sorts a column of scalars whose cells were not added in the order of the rows.
  static void sort_cells(Column& column) {
    const auto by_parent = [](const Cell& a, const Cell& b) { return a.parent < b.parent; };
    if (!std::is_sorted(column.cells_.begin(), column.cells_.end(), by_parent)) sort_stably(column.cells_, by_parent);
  }

  WIDEN_INLINE static bool ends_with_child_of(Column& column, std::uint32_t parent) {
    return !column.cells_.empty() && column.cells_.back().parent == parent;
  }
  /// Gives a column other cells, and hands its own back.
  static void swap_cells(Column& column, Buffer<Cell>& cells) {
    std::swap(column.cells_, cells);
    column.grid_size_ = 0;
  }

  static void drop_last_cell(Column& column) { column.cells_.truncate(column.cells_.size() - 1); }

  /// The columns that are part of the batch, at all levels.
  static std::size_t width(const Batch& batch) { return batch.listed_.size(); }

  static Ranges ranges(const Batch& batch, const Column& column) {
    return column.grid_size_ != 0 ? column.grid_ : ranges_of(batch.window.text.data(), column.cells_.data());
  }

  /// Gives null for a column that is read straight from the index of regular CSV.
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
  const auto found = std::find_if(signatures.begin(), signatures.end(),
                                  [head](const auto& known) { return head.starts_with(known.first); });
  const bool is_bzip2 = head.starts_with("BZh") && head.size() >= longest_signature && head.substr(4, 6) == "1AY&SY";
  if (found == signatures.end() && !is_bzip2) return {};
  const std::string compression = is_bzip2 ? "bzip2" : found->second;
  if (compression.empty())
    return input_error(errors::not_text,
                       "The input is an encrypted workbook, or an Office document of the old kind such as .xls",
                       "Save it as .xlsx without a password, or as CSV");
  return input_error(errors::not_text,
                     compression == "zip" ? "The input is an archive or a workbook" : "The input is compressed",
                     "Set compression=" + compression);
}

inline Error not_utf8(std::string_view found, bool at_start) {
  const bool wide = at_start && (found.starts_with("\xFF\xFE") || found.starts_with("\xFE\xFF") ||
                                 found.substr(0, 2).find('\0') != std::string_view::npos);
  return input_error(
      errors::invalid_encoding, "The text is not UTF-8: " + cited(found.substr(0, 4)),
      "Name the encoding that it was saved in with encoding=NAME. " +
          std::string(wide ? "UTF-16LE and UTF-16BE are common"
                           : "Common ones are windows-1252, windows-1250, windows-1251, Shift_JIS and GB18030"));
}

inline Error too_deep(const Options& options) {
  return input_error(errors::nesting_too_deep,
                     "The record is nested more than " + std::to_string(options.max_nesting_depth) + " levels deep",
                     "Raise maxNestingDepth");
}

}}}  // namespace widen
