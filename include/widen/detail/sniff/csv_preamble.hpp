// The title finder's test for lines of several cells: whether the records above one are a preamble, and it a header.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/sniff/csv_sample.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Preamble {
 public:
  /// `follows_comments` says that lines which begin with `#` stand above the records.
  Preamble(const CsvLooks& looks, const std::vector<CsvRecord>& records, bool follows_comments)
      : looks_(looks), records_(records), follows_comments_(follows_comments) {
    width_ = usual_width();
  }

  /// The record with which the table begins; none if nothing bears out one that is wider than a cell.
  std::optional<std::size_t> first_record() const {
    if (width_ == 0) return std::nullopt;
    std::optional<std::size_t> found;
    for (std::size_t at = 0; at < records_.size(); ++at) {
      if (!has_width(records_[at]) || looks_.is_empty(records_[at])) continue;
      if (begins_table(at, !found)) found = at;
      if (width_ != 2 && !is_sparse(records_[at])) break;
      if (width_ == 2 && at > most_pairs) break;
    }
    return found;
  }

 private:
  static constexpr std::size_t most_pairs = 40;

  /// The width that most cells stand in or, below many short lines, that of a wider table with a header.
  std::size_t usual_width() const {
    std::map<std::size_t, std::size_t> counts;
    for (const CsvRecord& record : records_)
      counts[record.cells.size()] += record.cells.size() > 1 && !looks_.is_empty(record) ? 1U : 0U;
    std::size_t usual = 0;
    for (const auto& [width, count] : counts) {
      if (count > 1 && (usual == 0 || width * count >= usual * counts.at(usual))) usual = width;
    }
    for (std::size_t at = 0, left = usual == 0 ? 0 : counts[usual]; usual != 0 && at + 1 < records_.size(); ++at) {
      const std::size_t width = records_[at].cells.size();
      if (width == usual && !looks_.is_empty(records_[at])) --left;
      if (width > usual && records_[at + 1].cells.size() == width && counts[width] > left &&
          looks_.has_names(records_[at]) && looks_.has_value(records_[at + 1]))
        return width;
    }
    return usual;
  }

  /// Tells whether the record has the table's width, but for a separator at the end of the header or of the rows.
  bool has_width(const CsvRecord& record) const {
    const std::size_t size = record.cells.size();
    if (size == width_ || (size == width_ + 1 && looks_.ends_empty(record))) return true;
    if (size + 1 != width_ || size < 2) return false;
    const CsvRecord* const next = next_row(static_cast<std::size_t>(&record - records_.data()));
    return next != nullptr && next->cells.size() == width_ && looks_.ends_empty(*next) && !looks_.has_names(*next) &&
           looks_.has_names(record);
  }

  bool is_sparse(const CsvRecord& record) const {
    return looks_.filled(record) <= std::max<std::size_t>(std::min<std::size_t>(width_ - 1, 2), width_ / 2);
  }

  const CsvRecord* next_row(std::size_t at) const {
    for (++at; at < records_.size(); ++at) {
      const CsvRecord& record = records_[at];
      if (!looks_.is_empty(record) && !looks_.is_ruler(record)) return &record;
    }
    return nullptr;
  }

  std::vector<Look> picture(const CsvRecord& record) const {
    const RowTexts row = looks_.views(record);
    return looks_of_columns({&row, 1}, row.size());
  }

  /// Gives the first rows below a record that have the table's width.
  std::vector<RowTexts> rows_below(std::size_t at) const {
    constexpr std::size_t most = 10;
    std::vector<RowTexts> rows;
    for (const CsvRecord* row = next_row(at); row != nullptr && rows.size() < most; row = next_row(at)) {
      at = static_cast<std::size_t>(row - records_.data());
      if (has_width(*row)) rows.push_back(looks_.views(*row));
    }
    return rows;
  }

  /// The lines above a record are titles if a blank line parts them from it, or if it has names above a typed column.
  bool begins_table(std::size_t at, bool is_first) const {
    const CsvRecord& header = records_[at];
    const bool is_set_off =
        at == 0 ? follows_comments_ : looks_.is_empty(records_[at - 1]) || looks_.is_ruler(records_[at - 1]);
    if (!looks_.has_names(header) && !(is_first && is_set_off)) return false;
    if (at == 0) return true;
    const std::vector<RowTexts> rows = rows_below(at);
    // A row of units does not keep a column from being typed.
    const std::vector<Look> looks =
        looks_of_columns(std::span(rows).subspan(rows.size() > 1 && !has_value(rows[0]) ? 1 : 0), width_);
    const bool is_typed = std::any_of(looks.begin(), looks.end(), is_value);
    bool is_past_blank = false;
    for (std::size_t above = at; above-- > 0;) {
      const CsvRecord& line = records_[above];
      is_past_blank = is_past_blank || looks_.is_empty(line) || looks_.is_ruler(line);
      if (!looks_.is_empty(line) && !may_stand_above(line, at, is_past_blank, is_typed && rows.size() > 1))
        return false;
    }
    const auto is_padded_title = [&](const CsvRecord& line) {
      return line.cells.size() > 2 && looks_.could_be_title(line);
    };
    // Very many lines above a short table are more likely the rows of one column.
    constexpr std::size_t usual_titles = 10;
    return is_past_blank || (is_typed && at <= std::max(usual_titles, 3 * (records_.size() - at))) ||
           std::all_of(records_.data(), records_.data() + at, is_padded_title);
  }

  /// Tells whether a line is neither a header nor a row of the table that the record `at` would begin.
  bool may_stand_above(const CsvRecord& line, std::size_t at, bool is_past_blank, bool is_well_typed) const {
    const CsvRecord& header = records_[at];
    const std::size_t filled = looks_.filled(line);
    if ((looks_.could_be_title(line) && looks_.filled(header) > 1) || looks_.is_ruler(line)) return true;
    // Rows may be shorter than their header.
    if (!has_width(line))
      return is_past_blank || is_well_typed || filled <= 2 || filled + 1 < width_ || !looks_.has_names(line);
    const CsvRecord* const row = next_row(at);
    if (row == nullptr || !looks_.has_value(*row) || (filled >= looks_.filled(header) && width_ != 2)) return false;
    // Pairs above a table of two columns differ from its rows, and a blank line ends them.
    return is_sparse(line) || (is_past_blank && picture(line) != picture(*row));
  }

  const CsvLooks& looks_;
  const std::vector<CsvRecord>& records_;
  bool follows_comments_;
  std::size_t width_ = 0;
};

}}}  // namespace widen
