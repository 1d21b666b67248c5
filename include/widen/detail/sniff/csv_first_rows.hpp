// What the first rows of a CSV file add to its layout, and what they suggest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/sniff/csv_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CsvFirstRows {
 public:
  CsvFirstRows(const Options& options, Batch& batch, std::span<const CsvRecord> records, CsvLayout& layout)
      : options_(options), batch_(batch), looks_(batch), layout_(layout), clues_(BatchInternals::clues(batch)) {
    const CsvRows judge(options, batch, layout);
    std::uint64_t skipped = 0;
    for (const CsvRecord& record : records.first(std::min(records.size(), most_rows))) {
      if (trim(looks_.line(record)).empty() && record.cells.size() == 1) continue;
      const bool is_filler = judge.filler(looks_.line(record)) != nullptr;
      if (is_filler && !skips_filler_rows(options)) clues_.add(Sign::filler_rows);
      if (!is_filler && ++skipped > options.skip_after_header) rows_.push_back(&record);
    }
  }

  /// `header_trails` says that the last name is blank.
  void study(bool header_trails) {
    find_trailing_separator(header_trails);
    const CsvRows judge(options_, batch_, layout_);
    bool has_odd_row = false;
    std::erase_if(rows_, [&](const CsvRecord* row) {
      const bool is_whole = judge.is_whole(*row);
      layout_.is_ragged = layout_.is_ragged || (is_whole && has_odd_row);
      has_odd_row = has_odd_row || !is_whole;
      return !is_whole;
    });
    layout_.has_rows = !rows_.empty();
    if (rows_.empty()) return;
    layout_.starts_with_numbers =
        looks_numeric(looks_.text(rows_[0]->cells[0])) || (rows_.size() > 1 && has_only_numbers(0));
    if (options_.tuning.clues != Clues::ignored && !layout_.headings.empty()) find_units();
  }

 private:
  static constexpr std::size_t most_rows = 60;

  void find_trailing_separator(bool header_trails) {
    const std::size_t width = layout_.names.size() - (header_trails ? 1 : 0);
    std::size_t plain = 0;
    std::size_t trailing = 0;
    for (const CsvRecord* row : rows_) {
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

  /// Tells whether the column has only numbers below the first row.
  bool has_only_numbers(std::size_t column) const {
    bool has_one = false;
    for (const CsvRecord* row : std::span(rows_).subspan(1)) {
      const std::string text = looks_.text(row->cells[column]);
      if (!text.empty() && !looks_numeric(text)) return false;
      has_one = has_one || !text.empty();
    }
    return has_one;
  }

  void find_units() {
    if (looks_.has_number(*rows_[0])) return;
    for (std::size_t column = 0; column < layout_.names.size(); ++column) {
      const std::string text = looks_.text(rows_[0]->cells[column]);
      if (!text.empty() && has_only_numbers(column)) clues_.units.emplace(utf8_prefix(text, 64));
    }
  }

  const Options& options_;
  const Batch& batch_;
  CsvLooks looks_;
  CsvLayout& layout_;
  LayoutClues& clues_;
  std::vector<const CsvRecord*> rows_;
};

}}}  // namespace widen
