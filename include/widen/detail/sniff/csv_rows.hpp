// Tells the rows of a CSV table from the lines among and below them, and from those that are in doubt.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "widen/detail/infer/totals.hpp"
#include "widen/detail/sniff/csv_sample.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Judges lines by a file's layout. It keeps references to all that it is given.
class CsvRows {
 public:
  CsvRows(const Options& options, const Batch& batch, const CsvLayout& layout)
      : options_(options),
        looks_(batch),
        layout_(layout),
        width_(layout.names.size()),
        doubts_last_rows_(options.sniff && finds_lines_below(options) && width_ > 1 && layout.has_rows) {}

  /// Tells whether the record has a cell for each column, with or without the separator that may end it.
  bool is_whole(const CsvRecord& record) const {
    const std::size_t size = record.cells.size();
    if (record.unclosed_quote) return false;
    if (size == width_) return !layout_.rows_trail || !looks_.ends_empty(record);
    return size == width_ + 1 && (layout_.header_trails || (layout_.rows_trail && looks_.ends_empty(record)));
  }

  /// Gives what a line among the rows is if it has no values; otherwise null.
  WIDEN_INLINE const char* filler(std::string_view line) const {
    if (width_ < 2 || line.empty() || (is_digit(line[0]) && line.size() != layout_.header_text.size())) return nullptr;
    if (!is_ascii(line[0]) && line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line == layout_.header_text) return "repeated headers";
    if (is_letter(line.empty() ? ' ' : line[0])) return nullptr;
    return has_no_value(line) ? "empty rows" : CsvLooks::is_ruler(line) ? "rulers" : nullptr;
  }

  const char* filler(const CsvRecord& record) const { return filler(looks_.line(record)); }

  /// A short row may begin with `#` too, as a colour or a ticket does.
  bool is_comment(const CsvRecord& record) const {
    const std::string_view line = looks_.line(record);
    return width_ > 1 && line.starts_with('#') && !is_whole(record) &&
           (record.cells.size() == 1 || line.starts_with("# ") || line.starts_with("##"));
  }

  /// Tells whether the record is a blank line or a ruler, behind which a footer or another table may begin.
  bool is_break(const CsvRecord& record) const {
    return (skips_filler_rows(options_) || !is_whole(record)) && (looks_.is_empty(record) || looks_.is_ruler(record));
  }

  /// Tells whether each cell is of its column's kind, and none stands past the last column.
  bool fits_columns(const CsvRecord& record) const {
    if (record.unclosed_quote || looks_.used(record) > width_) return false;
    for (std::size_t i = 0; i < std::min(record.cells.size(), layout_.looks.size()); ++i) {
      if (!fits_look(looks_.view(record.cells[i]), layout_.looks[i])) return false;
    }
    return true;
  }

  /// Tells whether a line of another width is a row even behind a blank line.
  bool is_short_row(const CsvRecord& record) const {
    if (record.unclosed_quote || has_escaped_quote(record) || !layout_.has_rows) return true;
    return record.cells.size() > 1 && starts_with_values() && !looks_.view(record.cells[0]).empty() &&
           fits_columns(record);
  }

  /// Tells whether a whole row has words where its columns have values, as a note or the header of another table has.
  bool has_words_for_values(const CsvRecord& record) const {
    bool has_word = false;
    for (std::size_t i = 0; i < std::min(record.cells.size(), layout_.looks.size()); ++i) {
      if (!is_value(layout_.looks[i])) continue;
      const Look own = look_of(looks_.view(record.cells[i]));
      if (own == Look::word && i == 0) return true;
      if (own == layout_.looks[i]) return false;
      has_word = has_word || own == Look::word;
    }
    return has_word;
  }

  /// A text that a spreadsheet has padded to the table's width.
  bool is_padded_note(const CsvRecord& record) const {
    return width_ > 2 && looks_.could_be_title(record) && look_of(looks_.view(record.cells[0])) == Look::word;
  }

  /// This is the quick test for `is_no_row_if_last`: it is false for nearly all other lines.
  WIDEN_INLINE bool may_be_no_row_if_last(std::string_view line) const {
    if (!doubts_last_rows_ || line.empty() || is_digit(line[0])) return false;
    std::size_t first = 0;
    bool lacks_first_cell = false;
    for (; first < line.size(); ++first) {
      if (line[first] == options_.quote || line[first] == ' ') continue;
      if (is_letter(line[first]) || !is_separator(line[first])) break;
      lacks_first_cell = true;
    }
    if (first == line.size() || length_of_total(line.substr(first)) != 0) return true;
    return lacks_first_cell ? layout_.fills_first_column : starts_with_values() && ends_in_separator(line);
  }

  /// Tells whether a whole row is in doubt if no row follows it, since it holds totals or a note.
  bool is_no_row_if_last(const CsvRecord& record) const {
    return may_be_no_row_if_last(looks_.line(record)) &&
           (holds_totals(record) || (starts_with_values() && is_padded_note(record)));
  }

  bool holds_totals(const CsvRecord& record) const {
    constexpr std::size_t label_columns = 3;
    const RowTexts row = looks_.views(record);
    const auto first = std::find_if(row.begin(), row.end(), [](std::string_view text) { return !text.empty(); });
    const auto column = static_cast<std::size_t>(first - row.begin());
    if (first == row.end() || !has_value(row)) return false;
    const std::size_t word = column < label_columns ? length_of_total(*first) : 0;
    if (word != 0 && (word + 1 >= first->size() || (column < layout_.looks.size() && is_value(layout_.looks[column]))))
      return true;
    // `Total SA` is a name, and a row without a label may only lack its key. So there the other texts must be missing.
    std::size_t missing = 0;
    for (std::size_t i = 0; i < std::min(row.size(), layout_.looks.size()); ++i) {
      if (!is_among(layout_.looks[i], Look::word, Look::date) || (i == column && word != 0)) continue;
      if (!row[i].empty()) return false;
      ++missing;
    }
    return missing != 0 && (word != 0 || (column != 0 && layout_.fills_first_column && width_ > 2));
  }

  bool has_escaped_quote(const CsvRecord& record) const {
    return options_.escape == '"' && options_.quote == '"' && looks_.has_backslash_quote(record);
  }

  /// Tells whether text follows a closing quote, so that a separator between the quotes may or may not be one.
  bool has_separator_in_stray_quotes(const CsvRecord& record) const {
    return record.stray_quote && std::any_of(record.cells.begin(), record.cells.end(), [&](const Cell& cell) {
             const std::string_view text = looks_.view(cell);
             return cell.kind == CellKind::text && text.starts_with(options_.quote) &&
                    text.find(layout_.dialect.separator) != std::string_view::npos;
           });
  }

  /// Tells whether the only column has a comma between digits. With one column, no line shows what the separator is.
  bool is_split_number(const CsvRecord& record) const {
    return width_ == 1 && record.cells.size() == 2 && layout_.dialect.separator == "," &&
           is_spelled_number(trim(looks_.line(record)));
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
  bool starts_with_values() const { return !layout_.looks.empty() && is_value(layout_.looks[0]); }
  bool is_separator(char c) const {
    const std::string& separator = layout_.dialect.separator;
    return separator.size() == 1 ? c == separator[0] : separator.find(c) != std::string::npos;
  }

  bool ends_in_separator(std::string_view line) const {
    while (!line.empty() && (line.back() == options_.quote || line.back() == ' ')) line.remove_suffix(1);
    return !line.empty() && is_separator(line.back());
  }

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

  const Options& options_;
  CsvLooks looks_;
  const CsvLayout& layout_;
  std::size_t width_;
  bool doubts_last_rows_;
};

}}}  // namespace widen
