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

  /// Tells whether the record holds names, and not values. Years are names too.
  bool has_names(const CsvRecord& record) const {
    std::size_t years = 0;
    for (const Cell& cell : record.cells) {
      const std::string text = looks_.text(cell);
      const bool is_year = is_in_range_of_years(text) && std::all_of(text.begin(), text.end(), is_digit);
      if (looks_numeric(text) && !is_year) return false;
      years += is_year ? 1 : 0;
    }
    return years != 1 && !record.unclosed_quote;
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
      if (width > usual && records_[at + 1].cells.size() == width && counts[width] > left && has_names(records_[at]) &&
          looks_.has_number(records_[at + 1]))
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
    return next != nullptr && next->cells.size() == width_ && looks_.ends_empty(*next) && !has_names(*next) &&
           has_names(record);
  }

  bool is_sparse(const CsvRecord& record) const {
    return looks_.filled(record) <= std::max<std::size_t>(std::min<std::size_t>(width_ - 1, 2), width_ / 2);
  }

  const CsvRecord* next_row(std::size_t at) const {
    for (++at; at < records_.size(); ++at) {
      const CsvRecord& record = records_[at];
      if (!looks_.is_empty(record) && looks_.line(record).find_first_not_of("-=+|,;\t ") != std::string_view::npos)
        return &record;
    }
    return nullptr;
  }

  /// Gives a letter for each cell, which tells whether it is a number, a date or anything else.
  std::string picture(const CsvRecord& record) const {
    std::string letters;
    for (const Cell& cell : record.cells) {
      const std::string text = looks_.text(cell);
      letters += !looks_numeric(text) ? 't' : text.find_first_of("-/:", 1) == std::string::npos ? 'n' : 'd';
    }
    return letters;
  }

  bool begins_table(std::size_t at, bool is_first) const {
    const CsvRecord& header = records_[at];
    const CsvRecord* const row = next_row(at);
    const bool is_set_off = at == 0 ? follows_comments_ : looks_.is_empty(records_[at - 1]);
    const bool is_above_numbers = row != nullptr && looks_.has_number(*row);
    if (!has_names(header) && !(is_first && is_set_off)) return false;
    if (at != 0 && width_ == 2 && !is_set_off && !is_above_numbers) return false;

    bool is_past_blank = false;
    for (std::size_t above = at; above-- > 0;) {
      const CsvRecord& line = records_[above];
      const std::size_t filled = looks_.filled(line);
      is_past_blank = is_past_blank || looks_.is_empty(line);
      if (filled == 0 || (looks_.could_be_title(line) && looks_.filled(header) > 1)) continue;
      if (!has_width(line)) {
        // Rows may be shorter than their header.
        if (!is_past_blank && filled > 2 && filled + 1 >= width_ && has_names(line)) return false;
        continue;
      }
      if (!is_above_numbers || (filled >= looks_.filled(header) && width_ != 2)) return false;
      // Pairs above a table of two columns differ from its rows, and a blank line ends them.
      if (!is_sparse(line) && (!is_past_blank || picture(line) == picture(*row))) return false;
    }
    return true;
  }

  const CsvLooks& looks_;
  const std::vector<CsvRecord>& records_;
  bool follows_comments_;
  std::size_t width_ = 0;
};

}}}  // namespace widen
