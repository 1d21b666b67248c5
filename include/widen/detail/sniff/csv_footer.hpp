// Finds the end of a CSV table: a footer, rows of totals, or another table. Until that is in sight, it holds back all
// lines that may belong to it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>

#include "widen/detail/sniff/csv_rows.hpp"
#include "widen/detail/sniff/csv_tables.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells what stands at the end of a table. Offsets are those of the window.
struct TableEnd {
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  std::uint32_t begin = nowhere;       ///< The records before it are the table's, and those from it on may be its end.
  std::uint32_t checked = 0;           ///< No end begins before this offset, unless `begin` does.
  bool is_certain = false;             ///< The window has the whole end. The next three members hold only then.
  std::uint32_t footer = nowhere;      ///< From here on, the lines that are no whole rows are passed over.
  std::uint32_t doubt = nowhere;       ///< From here on, the whole rows are in doubt.
  std::uint32_t next_table = nowhere;  ///< Its header stands here.
};

class TableEndFinder {
 public:
  TableEndFinder(const Options& options, const Batch& batch, CsvScanner& scanner, const CsvRows& rows,
                 const CsvLayout& layout)
      : options_(options), window_(batch.window), looks_(batch), scanner_(scanner), rows_(rows), layout_(layout) {}

  /// Tells whether the end of the table may begin with this record.
  bool may_begin_end(const CsvRecord& record) const {
    return !rows_.is_whole(record) || is_nothing(record) || rows_.is_no_row_if_last(record);
  }

  /// Gives the last `skipFooter` records of the window.
  TableEnd counted() {
    std::deque<std::uint32_t> last;
    for (std::uint32_t at = 0; at < window_.text.size() && scanner_.scan(at, record_); at = record_.next) {
      if (is_nothing(record_) || (layout_.names.size() > 1 && scanner_.is_blank_line(record_))) continue;
      last.push_back(at);
      if (last.size() > options_.skip_footer.count) last.pop_front();
    }
    return last.empty() ? TableEnd() : TableEnd{last[0], 0, window_.last, last[0]};
  }

  /// Follows the run of records, from `at` on, that are no plain rows.
  TableEnd found_from(std::uint32_t at) {
    const std::uint32_t first = at;
    std::uint32_t first_row = TableEnd::nowhere;
    std::size_t since_break = most_lines;
    TableWatch watch(looks_, layout_.names.size());
    run_.clear();
    for (; at < window_.text.size() && scanner_.scan(at, record_); at = record_.next) {
      const Kind kind = kind_of_record(since_break < most_lines);
      since_break = kind == Kind::gap ? 0 : since_break + 1;
      if (kind == Kind::gap) watch.take_break(!looks_.is_empty(record_));
      if (kind > Kind::comment && watch.take(record_, kind != Kind::row))
        return before_table(*watch.header(), record_.next);
      if (kind == Kind::row) first_row = std::min(first_row, at);
      // The rows of another table may look like this one's.
      if (first_row != TableEnd::nowhere && !watch.header()) return {TableEnd::nowhere, first_row};
      if (first_row == TableEnd::nowhere) run_.push_back({at, kind});
      if (run_.size() > 2 * most_lines) run_.pop_front();
    }
    if (window_.last) return first_row == TableEnd::nowhere ? judged(at) : TableEnd{TableEnd::nowhere, first_row};
    if (run_.empty()) return {at, at};
    return {gains_too_little(first, run_[0].begin) ? first : run_[0].begin, at};
  }

 private:
  /// Only so many last lines are judged. Twice as many are held back, so that the window has the gap above any of them.
  static constexpr std::size_t most_lines = 200;
  static constexpr std::size_t most_totals = 3;
  static constexpr std::size_t most_lines_of_values = 5;

  enum class Kind : std::uint8_t { nothing, gap, comment, note, values, short_row, totals, words, row };

  struct Line {
    std::uint32_t begin;
    Kind kind;
  };

  /// Tells whether the record would be passed over anywhere.
  bool is_nothing(const CsvRecord& record) const {
    return record.comment ||
           (skips_filler_rows(options_) && (rows_.filler(record) != nullptr || rows_.is_comment(record)));
  }

  Kind kind_of_record(bool is_set_off) const {
    if (record_.comment) return Kind::nothing;
    if (rows_.is_break(record_)) return Kind::gap;
    if (rows_.is_comment(record_)) return Kind::comment;
    if (is_nothing(record_)) return Kind::nothing;
    if (!rows_.is_whole(record_)) {
      if (!is_set_off || rows_.is_short_row(record_)) return Kind::short_row;
      return looks_.filled(record_) > 2 && looks_.has_value(record_) ? Kind::values : Kind::note;
    }
    if (is_set_off && options_.sniff && rows_.is_padded_note(record_)) return Kind::note;
    if (rows_.is_no_row_if_last(record_)) return Kind::totals;
    const bool may_be_words = is_set_off && avoids_misreadings(options_) && rows_.filler(record_) == nullptr;
    return may_be_words && rows_.has_words_for_values(record_) ? Kind::words : Kind::row;
  }

  /// Spark takes such a table for malformed rows, and so does `--databricks`.
  TableEnd before_table(std::uint32_t header, std::uint32_t checked) {
    if (!avoids_misreadings(options_) && !options_.first_table) return {TableEnd::nowhere, checked};
    std::erase_if(run_, [&](const Line& line) { return line.begin >= header; });
    TableEnd end = judged(checked);
    end.next_table = header;
    return end;
  }

  /// A footer stands behind a gap, or is made of comments. Many lines of values are none, wherever they stand.
  TableEnd judged(std::uint32_t checked) {
    while (run_.size() > most_lines) run_.pop_front();
    TableEnd end{run_.empty() ? checked : run_[0].begin, checked, true};
    std::size_t lines_of_values = 0;
    std::size_t totals = 0;
    for (const Line& line : run_) {
      if (line.kind == Kind::gap || line.kind == Kind::comment) end.footer = std::min(end.footer, line.begin);
      if (line.kind == Kind::short_row) end.footer = TableEnd::nowhere;
      lines_of_values = end.footer == TableEnd::nowhere ? 0 : lines_of_values + (line.kind == Kind::values ? 1 : 0);
      totals += line.kind == Kind::totals ? 1 : 0;
    }
    if (lines_of_values > most_lines_of_values) end.footer = TableEnd::nowhere;
    if (totals <= most_totals && options_.sniff) end.doubt = end.begin;
    return end;
  }

  /// What is held back is scanned again with the next window. If that is most of this one, taking no line at all makes
  /// the next twice as large, and so a long run of long lines is scanned only a few times.
  bool gains_too_little(std::uint32_t first, std::uint32_t held_from) const {
    return first == 0 && held_from < window_.text.size() / 2 && !window_.full;
  }

  const Options& options_;
  const Window& window_;
  CsvLooks looks_;
  CsvScanner& scanner_;
  const CsvRows& rows_;
  const CsvLayout& layout_;
  CsvRecord record_;
  std::deque<Line> run_;
};

}}}  // namespace widen
