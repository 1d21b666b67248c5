// Tells the rows of a CSV table from the lines among and below them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "widen/detail/sniff/csv_sample.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Judges lines by a file's layout. It keeps references to all that it is given.
class CsvRows {
 public:
  CsvRows(const Options& options, const Batch& batch, const CsvLayout& layout)
      : options_(options), looks_(batch), layout_(layout), width_(layout.names.size()) {}

  /// Tells whether the record has a cell for each column, with or without the separator that may end it.
  bool is_whole(const CsvRecord& record) const {
    const std::size_t size = record.cells.size();
    if (record.unclosed_quote) return false;
    if (size == width_) return !layout_.rows_trail || !looks_.ends_empty(record);
    return size == width_ + 1 && (layout_.header_trails || (layout_.rows_trail && looks_.ends_empty(record)));
  }

  /// Gives what a line among the rows is if it is no row; otherwise null.
  WIDEN_INLINE const char* filler(std::string_view line) const {
    if (width_ < 2 || line.empty() || (is_digit(line[0]) && line.size() != layout_.header_text.size())) return nullptr;
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line == layout_.header_text) return "repeated headers";
    if (is_letter(line.empty() ? ' ' : line[0])) return nullptr;
    return has_no_value(line) ? "empty rows" : is_ruler(line) ? "rulers" : nullptr;
  }

  const char* filler(const CsvRecord& record) const {
    const std::string_view line = looks_.line(record);
    return width_ > 1 && line.starts_with('#') && !is_whole(record) ? "comment lines" : filler(line);
  }

  /// A text where the first column has numbers, padded to the table's width as a spreadsheet does.
  WIDEN_INLINE bool is_padded_note(std::string_view line) const {
    if (!layout_.starts_with_numbers || width_ < 3 || line.size() < width_ || is_digit(line[0]) ||
        layout_.dialect.separator.size() != 1)
      return false;
    const std::size_t text_end = line.find_last_not_of(layout_.dialect.separator[0]) + 1;
    return line.size() - text_end + 1 >= width_ && std::any_of(line.begin(), line.end(), is_letter);
  }

  bool has_escaped_quote(const CsvRecord& record) const {
    return options_.escape == '"' && options_.quote == '"' && looks_.has_backslash_quote(record);
  }

  /// Tells whether a record of the wrong width is more likely a spoiled row than a note.
  bool looks_like_a_row(const CsvRecord& record, bool is_set_off) const {
    if (record.unclosed_quote || has_escaped_quote(record) || !layout_.has_rows) return true;
    if (is_set_off) return false;
    if (layout_.is_ragged && record.cells.size() > 1) return true;
    if (layout_.starts_with_numbers) return looks_numeric(looks_.text(record.cells[0]));
    return record.cells.size() > width_ && looks_.has_number(record);
  }

  /// Tells whether the only column has a comma between digits. With one column, no line shows what the separator is.
  bool is_split_number(const CsvRecord& record) const {
    if (width_ != 1 || record.cells.size() < 2 || layout_.dialect.separator != ",") return false;
    const std::string_view line = looks_.line(record);
    const std::size_t comma = line.find(',');
    return comma != 0 && comma + 1 < line.size() && is_digit(line[comma - 1]) && is_digit(line[comma + 1]) &&
           looks_numeric(line);
  }

  /// Tells whether a quote has joined or spoiled lines of a TSV file that would each be a whole row without it.
  bool has_swallowed_rows(const CsvRecord& record) const {
    if (layout_.dialect.separator != "\t" || width_ < 2) return false;
    std::string_view text = looks_.line(record);
    if (!record.unclosed_quote && text.find_first_of("\r\n") == std::string_view::npos && is_whole(record))
      return false;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      if (!line.empty() && static_cast<std::size_t>(std::count(line.begin(), line.end(), '\t')) + 1 != width_)
        return false;
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return true;
  }

 private:
  bool is_separator(char c) const { return layout_.dialect.separator.find(c) != std::string::npos; }

  bool has_no_value(std::string_view line) const {
    for (std::size_t at = 0; at < line.size(); ++at) {
      const auto is_quote = [&](std::size_t i) {
        return i < line.size() && line[i] == options_.quote && options_.quote != '\0';
      };
      if (is_quote(at) && is_quote(at + 1) && !is_quote(at + 2)) {
        ++at;
      } else if (!is_blank(line[at]) && !is_separator(line[at])) {
        return false;
      }
    }
    return true;
  }

  bool is_ruler(std::string_view line) const {
    const auto is_drawn = [this](char c) { return c == '-' || c == '=' || c == '+' || is_blank(c) || is_separator(c); };
    return std::all_of(line.begin(), line.end(), is_drawn) &&
           (line.find("--") != std::string_view::npos || line.find("==") != std::string_view::npos);
  }

  const Options& options_;
  CsvLooks looks_;
  const CsvLayout& layout_;
  std::size_t width_;
};

}}}  // namespace widen
