// What the first rows of a CSV file add to its layout, and what they suggest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/sniff/csv_rows.hpp"
#include "widen/detail/sniff/units.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the text in a cell such as `="04109"`, by which an export keeps a spreadsheet from making it a number.
inline std::optional<Cell> unguarded(const Batch& batch, const Cell& cell) {
  const std::string_view raw = batch.raw(cell);
  const bool is_quoted = cell.kind == CellKind::csv_quoted;
  const std::string_view front = is_quoted ? R"("="")" : R"(=")";
  const std::string_view back = is_quoted ? R"(""")" : R"(")";
  const std::size_t end = raw.size() - back.size();
  if (raw.size() < front.size() + back.size() || !raw.starts_with(front) || !raw.ends_with(back) ||
      raw.find('"', front.size()) != end)
    return std::nullopt;
  return Cell{narrow(cell.begin + front.size()), narrow(cell.begin + end), cell.parent, CellKind::text};
}

class CsvFirstRows {
 public:
  /// `records` stand below the first row, and `layout` has as many names as that has cells.
  CsvFirstRows(const Options& options, Batch& batch, std::span<const CsvRecord> records, CsvLayout& layout)
      : options_(options), batch_(batch), looks_(batch), layout_(layout), clues_(BatchInternals::clues(batch)) {
    const CsvRows judge(options, batch, layout);
    std::uint64_t skipped = 0;
    for (const CsvRecord& record : records.first(std::min(records.size(), sampled_records))) {
      const bool is_blank = record.cells.size() == 1 && trim(looks_.line(record)).empty();
      const bool is_filler = !is_blank && (judge.filler(record) != nullptr || judge.is_comment(record));
      if (is_filler && !skips_filler_rows(options)) clues_.add(Sign::filler_rows);
      // What stands behind a gap may be a footer or another table, which must not shape this one.
      if (layout.names.size() > 1 && judge.is_break(record) && has_enough_above(record, records)) break;
      if (!is_blank && !is_filler && ++skipped > options.skip_after_header) records_.push_back(&record);
    }
    for (const CsvRecord* record : records_) {
      if (!record->unclosed_quote && record->cells.size() + 1 >= layout.names.size() &&
          looks_.used(*record) <= layout.names.size() &&
          (record->cells.size() >= layout.names.size() || layout.names.back().empty()))
        rows_.push_back(looks_.views(*record));
    }
    find_looks();
  }

  std::span<const CsvRecord* const> records() const { return records_; }

  /// Gives the rows that have values in all the columns, which excludes those of units and totals.
  std::span<const RowTexts> rows() const { return std::span(rows_).subspan(units_); }

  /// Completes the layout. `header_trails` says that the last name is blank.
  void study(bool has_header, bool header_trails) {
    find_trailing_separator(header_trails);
    layout_.looks.resize(layout_.names.size());
    layout_.has_rows = !rows().empty() || !has_header;
    layout_.fills_first_column = rows().size() > 2 && std::none_of(rows().begin(), rows().end() - 1,
                                                                   [](const RowTexts& row) { return row[0].empty(); });
    if (has_header && units_ != 0) note_units();
    if (options_.sniff) find_guarded_columns();
    if (options_.tuning.clues != Clues::ignored) note_single_quotes();
    note_signs_in_numbers();
  }

 private:
  /// One line above a gap may hold units, or be the first row of a file with a blank line after each.
  bool has_enough_above(const CsvRecord& gap, std::span<const CsvRecord> records) const {
    if (records_.size() != 1) return records_.size() > 1;
    return looks_.has_value(*records_[0]) && &gap != &records.back() && !looks_.has_value(*(&gap + 1));
  }

  void find_looks() {
    const std::size_t width = layout_.names.size();
    const auto is_label = [](std::string_view text) { return length_of_total(text) != 0; };
    const auto may_end_table = [&](const RowTexts& row) {
      const bool is_note = width > 2 && look_of(row[0]) == Look::word &&
                           std::all_of(row.begin() + 1, row.end(), [](std::string_view text) { return text.empty(); });
      return is_note || std::any_of(row.data(), row.data() + std::min<std::size_t>(row.size(), 3), is_label);
    };
    while (rows_.size() > 1 && may_end_table(rows_.back())) rows_.pop_back();
    units_ = count_rows_of_units(rows_, width);
    layout_.looks = looks_of_columns(rows(), width);
  }

  void find_trailing_separator(bool header_trails) {
    const std::size_t width = layout_.names.size() - (header_trails ? 1 : 0);
    std::size_t plain = 0;
    std::size_t trailing = 0;
    for (const CsvRecord* row : records_) {
      const bool is_longer = row->cells.size() == width + 1;
      if (is_longer && header_trails && !looks_.ends_empty(*row)) return;
      plain += row->cells.size() == width ? 1U : 0U;
      trailing += is_longer && looks_.ends_empty(*row) ? 1U : 0U;
    }
    const bool rows_trail = trailing > plain;
    if (!header_trails && !rows_trail) return;
    if (!drops_trailing_separator(options_)) return clues_.add(Sign::trailing_separator);
    layout_.header_trails = header_trails;
    layout_.rows_trail = rows_trail;
    layout_.names.resize(width);
  }

  void note_units() {
    // A line of another width among them would be counted in the place of one.
    if (options_.skip_after_header.is_chosen() || looks_.views(*records_[units_ - 1]) != rows_[units_ - 1]) return;
    if (options_.sniff) layout_.rows_of_units = units_;
    for (std::size_t column = 0;
         column < std::min(rows_[0].size(), layout_.looks.size()) && !options_.sniff && units_ == 1; ++column) {
      if (is_value(layout_.looks[column]) && look_of(rows_[0][column]) == Look::word)
        clues_.units.emplace(utf8_prefix(rows_[0][column], 64));
    }
  }

  void find_guarded_columns() {
    std::set<std::size_t> columns;
    for (const CsvRecord* record : records_) {
      if (looks_.line(*record).find("=\"") == std::string_view::npos) continue;
      for (std::size_t column = 0; column < std::min(record->cells.size(), layout_.names.size()); ++column) {
        if (unguarded(batch_, record->cells[column])) columns.insert(column);
      }
    }
    layout_.guarded_columns.assign(columns.begin(), columns.end());
  }

  /// An apostrophe may begin or end a text, but then it does not do both as often, and in each row.
  void note_single_quotes() {
    for (const CsvRecord* record : records_) {
      std::size_t opening = 0;
      std::size_t closing = 0;
      for (const Cell& cell : record->cells) {
        if (cell.kind == CellKind::csv_quoted) return;
        const std::string_view text = looks_.view(cell);
        opening += text.starts_with('\'') ? 1U : 0U;
        closing += text.size() > 1 && text.ends_with('\'') ? 1U : 0U;
      }
      if (opening == 0 || opening != closing) return;
    }
    if (!records_.empty() && options_.quote == '"' && !options_.quote.is_chosen()) clues_.add(Sign::single_quotes);
  }

  /// Notes what the numbers tell of the file's locale, as far as the first rows show it.
  void note_signs_in_numbers() {
    const std::string& separator = layout_.dialect.separator;
    const char doubtful = separator == "," ? '.' : ',';
    std::set<std::string> columns;
    bool groups_thousands = false;
    for (std::size_t column = 0; column < layout_.looks.size(); ++column) {
      bool is_doubtful = false;
      for (const RowTexts& row : layout_.looks[column] == Look::number ? rows() : std::span<const RowTexts>()) {
        const std::string_view text = column < row.size() ? row[column] : "";
        const auto is_mark = [](char c) { return c == '.' || c == ','; };
        const auto last = std::find_if(text.rbegin(), text.rend(), is_mark);
        if (last == text.rend()) continue;
        const char mark = *last;
        const bool is_alone = std::none_of(last + 1, text.rend(), is_mark);
        const bool may_group = std::find_if_not(last.base(), text.end(), is_digit) - last.base() == 3;
        if (!may_group || text[0] == '0') clues_.add(mark == ',' ? Sign::decimal_commas : Sign::decimal_points);
        is_doubtful = is_doubtful || (mark == doubtful && is_alone && may_group);
        groups_thousands = groups_thousands || (mark == doubtful ? !is_alone : !may_group);
      }
      if (is_doubtful) columns.insert(layout_.names[column]);
    }
    if (options_.sniff && !groups_thousands && (separator == "," || separator == ";"))
      BatchInternals::file_clues(batch_).fractions_by_separator = std::move(columns);
  }

  const Options& options_;
  Batch& batch_;
  CsvLooks looks_;
  CsvLayout& layout_;
  LayoutClues& clues_;
  std::vector<const CsvRecord*> records_;  ///< These are all the lines that may be rows.
  std::vector<RowTexts> rows_;             ///< These are those of them that have the table's width.
  std::size_t units_ = 0;
};

}}}  // namespace widen
