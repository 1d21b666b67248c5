// `skipFooter`: finds the lines below a CSV table. Until the end of the file is in sight, it holds back all that may
// be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/sniff/csv_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct CsvFooter {
  std::uint32_t begin = UINT32_MAX;  ///< The records before it are the table's, and those from it on may be the footer.
  std::uint32_t checked = 0;         ///< No footer begins before this offset, unless `begin` does.
  bool ends_file = false;            ///< With this set, `begin` is certain.
  std::uint64_t lines = 0;
  std::string first_line{};
};

class CsvFooterFinder {
 public:
  CsvFooterFinder(const Options& options, const Batch& batch, CsvScanner& scanner, const CsvRows& rows,
                  bool has_blank_rows)
      : options_(options),
        window_(batch.window),
        looks_(batch),
        scanner_(scanner),
        rows_(rows),
        has_blank_rows_(has_blank_rows) {}

  /// Tells whether the footer that `skipFooter=auto` finds can have this record.
  bool may_be_in_footer(const CsvRecord& record) const {
    return !rows_.is_whole(record) || record.comment || rows_.filler(record) != nullptr ||
           rows_.is_padded_note(looks_.line(record));
  }

  /// The last `skipFooter` records of the window.
  CsvFooter counted() {
    std::deque<Line> last;
    for (std::uint32_t at = 0; at < window_.text.size() && scanner_.scan(at, record_); at = record_.next) {
      if (is_nothing()) continue;
      last.push_back({at, record_.end});
      if (last.size() > options_.skip_footer.count) last.pop_front();
    }
    if (last.empty()) return {};
    return {last[0].begin, 0, window_.last, last.size(), text_of(last[0])};
  }

  /// Follows the run of records, from `at` on, that are no whole rows.
  CsvFooter found_from(std::uint32_t at) {
    std::deque<std::uint32_t> run;
    CsvFooter footer{at};
    bool is_set_off = false;
    const std::uint32_t first = at;
    for (; at < window_.text.size() && scanner_.scan(at, record_); at = record_.next) {
      if (!may_be_in_footer(record_)) return {UINT32_MAX, at};
      run.push_back(at);
      if (run.size() > most_lines + 1) run.pop_front();
      if (is_nothing()) {
        is_set_off = true;
      } else if (!rows_.is_whole(record_) && rows_.looks_like_a_row(record_, is_set_off)) {
        footer = {record_.next};
      } else if (footer.lines++ == 0) {
        footer.first_line = text_of({at, record_.end});
      }
    }
    if (!window_.last) return {run.empty() ? at : gains_too_little(first, run[0]) ? first : run[0], at};
    if (run.size() > most_lines) footer = {at};
    footer.checked = at;
    footer.ends_file = true;
    return footer;
  }

 private:
  /// A longer run is no footer, but a part of the table that has another width.
  static constexpr std::size_t most_lines = 200;

  struct Line {
    std::uint32_t begin;
    std::uint32_t end;
  };

  /// What is held back is scanned again with the next window. If that is most of this one, taking no line at all makes
  /// the next twice as large, and so a long run of long lines is scanned only a few times.
  bool gains_too_little(std::uint32_t first, std::uint32_t held_from) const {
    return first == 0 && held_from < window_.text.size() / 2 && !window_.full;
  }

  /// Tells whether the record just scanned would be passed over anywhere.
  bool is_nothing() const {
    return record_.comment || (!has_blank_rows_ && scanner_.is_blank_line(record_)) ||
           (skips_filler_rows(options_) && rows_.filler(record_) != nullptr);
  }

  std::string text_of(Line line) const { return cited(window_.text.substr(line.begin, line.end - line.begin)); }

  const Options& options_;
  const Window& window_;
  CsvLooks looks_;
  CsvScanner& scanner_;
  const CsvRows& rows_;
  bool has_blank_rows_;
  CsvRecord record_;
};

}}}  // namespace widen
