// The cells of a workbook's sheet. They come as lines with tabs, so that the table in them is found as in a CSV file.
// Each text has quotes there, and a number, a date or a truth value has none. They leave as the values of JSON, since
// those keep their kind and no option for the spelling of numbers touches them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/base/escape.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/sniff/looks.hpp"
#include "widen/formats.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the options with the dialect of those lines, whatever the CSV files of the same feed have.
inline Options with_dialect_of_sheets(Options options) {
  options.separator = std::string("\t");
  options.quote = '"';
  options.escape = '"';
  options.comment = '\0';
  options.line_separator.clear();
  options.multi_line = true;
  options.ignore_leading_white_space = false;
  options.ignore_trailing_white_space = false;
  return options;
}

/// This is a Format. Its options must be those of `with_dialect_of_sheets`.
class SheetParser {
 public:
  static constexpr Syntax syntax = Syntax::json;

  explicit SheetParser(const Options& options) : options_(options), lines_(options) {}

  Result<Parsed> parse(Batch& batch) {
    WIDEN_ASSIGN(const Parsed parsed, lines_.parse(batch));
    mend_signs(batch);
    if (batch.rows() == 0) return parsed;
    // The values stand behind a copy of the window, as those of OuterCells do.
    text_.assign(padding, '\0').append(batch.window.text).append(1, '\0');
    for (Column* column : batch.root().children()) {
      if (is_first_batch_ && column->size() != 0) note_value_as_text(batch, *column);
      cells_.clear();
      for (std::size_t i = 0; i < column->size(); ++i) cells_.push_back(value_of(batch, *column, (*column)[i]));
      BatchInternals::swap_cells(*column, cells_);
    }
    is_first_batch_ = false;
    if (text_.size() > INT32_MAX) return input_error(errors::record_too_large, "A row has 2 GB or more", "Shorten it");
    cells_.clear();
    for (std::size_t i = 0; i < batch.rows(); ++i)
      cells_.push_back({batch.root()[i].begin, batch.root()[i].end, 0, CellKind::object});
    BatchInternals::swap_cells(batch.root(), cells_);
    text_.append(2 * padding, '\0');
    BatchInternals::extend_text(batch, std::string_view(text_).substr(padding, text_.size() - 3 * padding));
    return parsed;
  }

 private:
  static void mend_signs(Batch& batch) {
    BatchInternals::clues(batch).signs &=
        ~bits_of(Sign::semicolons, Sign::backslash_quotes, Sign::swallowed_rows, Sign::split_numbers, Sign::commas,
                 Sign::decimal_commas, Sign::decimal_points, Sign::single_quotes, Sign::odd_quotes);
    BatchInternals::clues(batch).add(Sign::workbook);
    BatchInternals::file_clues(batch).fractions_by_separator.clear();
  }

  void note_value_as_text(Batch& batch, const Column& column) {
    const std::string_view text = trim(batch.text_of(column[0], scratch_));
    const Look look = column[0].kind == CellKind::text ? Look::empty : look_of(text);
    if ((look == Look::number && !text.starts_with('0')) || (look == Look::date && could_be_taken(text)))
      batch.notices.push_back("the cell " + cited(text) + " of " + cited(column.name()) +
                              " is stored as text, and so stays text unless schemaHints gives the column a type");
  }

  static bool is_date_or_time(std::string_view bare) {
    return bare.size() >= 8 && ((bare[4] == '-' && bare[7] == '-') || bare.find(':') != std::string_view::npos);
  }

  WIDEN_INLINE Cell value_of(const Batch& batch, Column& column, const Cell& cell) {
    const std::string_view text = batch.text_of(cell, scratch_);
    const std::uint32_t begin = narrow(text_.size() - padding);
    if (text.empty() || text == options_.null_value.get()) return {begin, begin, cell.parent, CellKind::null};
    // What is left of a text such as ="04109" lies inside its quotes.
    const bool is_text = cell.kind != CellKind::text || batch.window.text.substr(cell.end).starts_with('"');
    const bool is_token = !is_text && !is_date_or_time(text);
    is_token ? static_cast<void>(text_.append(text)) : append_json_string(text_, text);
    const std::uint32_t end = narrow(text_.size() - padding);
    text_.push_back(',');
    if (is_text && !BatchInternals::is_marked_as_text(column) && could_be_taken(text))
      BatchInternals::mark_as_text(column);
    return {begin, end, cell.parent,
            is_token                         ? CellKind::json_token
            : end - begin == text.size() + 2 ? CellKind::json_string
                                             : CellKind::json_escaped};
  }

  /// Tells whether inference would take a text for a date, or an error such as #N/A for a null, although no option asks
  /// for that.
  bool could_be_taken(std::string_view text) const {
    const bool is_error = text[0] == '#';
    if (!is_error && (std::none_of(text.begin(), text.end(), is_digit) || look_of(trim(text)) != Look::date))
      return false;
    const auto reads_it = [&](const Setting& setting) {
      return is_error ? setting.value == text
                      : setting.name.starts_with("dateFormat") || setting.name.starts_with("timestampFormat");
    };
    if (!is_error && !(options_.date_format.empty() && options_.timestamp_format.empty())) return false;
    return std::none_of(options_.column_options.begin(), options_.column_options.end(),
                        [&](const auto& own) { return std::any_of(own.second.begin(), own.second.end(), reads_it); });
  }

  const Options& options_;
  Csv lines_;
  std::string text_;
  std::string scratch_;
  Buffer<Cell> cells_;
  bool is_first_batch_ = true;
};

}}}  // namespace widen
