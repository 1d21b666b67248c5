// Notices where a table begins among other lines, so that no table is taken for the title or the footer of another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "widen/detail/sniff/csv_sample.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Takes records one by one. A table is a line of names behind a blank line or a few titles, with rows of its width.
class TableWatch {
 public:
  /// `known_width` is that of the table above, if there is one. Without one the first record counts as set off.
  TableWatch(const CsvLooks& looks, std::size_t known_width)
      : looks_(looks), known_width_(known_width), titles_left_(known_width == 0 ? most_titles + 1 : 0) {}

  /// Takes a blank line or a ruler. A ruler right below the names only underlines them.
  void take_break(bool is_ruler) {
    if (is_ruler && header_ && rows_ == 0) return;
    header_.reset();
    titles_left_ = most_titles + 1;
  }

  /// Gives true once the records show a table. With `may_be_header` false the record can only be a row.
  bool take(const CsvRecord& record, bool may_be_header) {
    if (header_) return take_row(record);
    if (titles_left_ == 0) return false;
    titles_left_ = looks_.could_be_title(record) ? titles_left_ - 1 : 0;
    used_ = looks_.used(record);
    // The names of an index or of row labels are often left blank.
    const std::size_t blanks = used_ > 2 && looks_.view(record.cells[0]).empty() ? 1 : 0;
    if (!may_be_header || used_ < 2 || looks_.filled(record) + blanks != used_ || !looks_.has_names(record))
      return false;
    header_ = record.begin;
    rows_ = 0;
    have_values_ = begin_with_values_ = true;
    return false;
  }

  /// Gives the offset of the names that may begin a table, or that do.
  std::optional<std::uint32_t> header() const { return header_; }

 private:
  static constexpr std::size_t most_titles = 4;

  bool take_row(const CsvRecord& record) {
    if (record.unclosed_quote || record.cells.size() < used_ || looks_.used(record) > used_ ||
        looks_.filled(record) < 2) {
      header_.reset();
      return false;
    }
    have_values_ = have_values_ && looks_.has_value(record);
    begin_with_values_ = begin_with_values_ && is_value(look_of(looks_.view(record.cells[0])));
    ++rows_;
    if (used_ > 2) return rows_ >= (have_values_ ? 2U : 3U);
    // Pairs of a key and a value have two cells too, but hardly ever six values in a row.
    if (!have_values_) header_.reset();
    return have_values_ && rows_ >= (begin_with_values_ || known_width_ == 2 ? 2U : 6U);
  }

  const CsvLooks& looks_;
  std::size_t known_width_;
  std::size_t titles_left_;
  std::optional<std::uint32_t> header_;
  std::size_t used_ = 0;
  std::size_t rows_ = 0;
  bool have_values_ = true;
  bool begin_with_values_ = true;
};

/// Gives the record with which a whole table begins above `header`, if a blank line parts the two.
inline std::optional<std::size_t> table_above(const CsvLooks& looks, std::span<const CsvRecord> records,
                                              std::size_t header) {
  std::size_t end = header;
  while (end != 0 && !looks.is_empty(records[end - 1])) --end;
  TableWatch watch(looks, 0);
  for (const CsvRecord& record : records.first(end)) {
    if (looks.is_empty(record) || looks.is_ruler(record)) {
      watch.take_break(!looks.is_empty(record));
    } else if (watch.take(record, true)) {
      const auto is_its_header = [&](const CsvRecord& other) { return other.begin == watch.header(); };
      return static_cast<std::size_t>(std::find_if(records.begin(), records.end(), is_its_header) - records.begin());
    }
  }
  return std::nullopt;
}

}}}  // namespace widen
