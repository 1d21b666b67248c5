// Generates tables as CSV, and flat records for a format of a user.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/testing/random_texts.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the texts that a cell or a record may have.
inline RandomTexts texts_of_cells(Choices& choices, testing::Rules rules) {
  const auto is_anything = [](std::uint32_t) { return true; };
  const auto is_no_control = [](std::uint32_t point) {
    return point != 0x7F && (point >= ' ' || is_space(static_cast<char>(point)));
  };
  const auto can_hold = rules.control_characters ? +is_anything : +is_no_control;
  return {choices, std::move(rules), can_hold};
}

class RandomCsv {
 public:
  RandomCsv(Choices& choices, const testing::Rules& rules)
      : choices_(choices),
        rules_(rules),
        syntax_{rules.separator, rules.quote, '\r', '\n'},
        texts_(texts_of_cells(choices, without_syntax_unless_quoted())) {}

  testing::Document<testing::Table> make() {
    testing::Document<testing::Table> document{maybe_byte_order_mark(choices_, rules_), {}};
    const bool lacks_last_line_end = choices_.chance(40);
    quote_percent_ = std::array<std::size_t, 3>{0, 30, 100}[choices_.weighted({4, 3, 1})];
    drifts_ = choices_.chance(25);
    for (std::size_t percent = 100; !texts_.is_spent() && choices_.maybe(percent, [&] { add_row(); });) percent = 75;
    if (rows_.empty()) rows_.emplace_back();

    for (Row& row : rows_) {
      row.cells.resize(std::max<std::size_t>(rules_.ragged_rows ? row.cells.size() : width_, 1));
      if (&row == &rows_.back() && lacks_last_line_end) row.end.clear();
      write(row, document);
    }
    return document;
  }

 private:
  struct Cell {
    std::string text;
    bool has_needless_quotes = false;
  };
  struct Row {
    std::vector<Cell> cells;
    std::string end = "\n";
  };

  testing::Rules without_syntax_unless_quoted() const {
    testing::Rules narrowed = rules_;
    if (!rules_.quotes) narrowed.forbidden += syntax_;
    return narrowed;
  }

  std::string line_end() {
    const std::size_t kind = choices_.weighted({2, 2, 1});
    return kind == 2 && rules_.lone_cr ? "\r" : kind == 1 && rules_.crlf ? "\r\n" : "\n";
  }

  /// A row is made without regard to the others, and padded later. So leaving one cell out changes no other.
  void add_row() {
    Row row;
    std::size_t size = 0;
    const auto add_cell = [&] {
      std::string text = drifts_ && !rows_.empty() ? texts_.drifted(rows_.size() - 1).first : texts_.text();
      row.cells.push_back({texts_.allowed_part(text), choices_.chance(quote_percent_) && rules_.quotes});
      size += text.size() + 1;
    };
    const auto percent = [&]() -> std::size_t {
      if (rows_.empty() || rules_.ragged_rows) return row.cells.empty() ? 100 : 70;
      return row.cells.size() < std::min<std::size_t>(width_, 12) ? 95 : 0;
    };
    while (!texts_.is_spent() && choices_.maybe(percent(), add_cell)) {
    }
    if (rows_.empty() && !row.cells.empty()) {
      const Cell last = row.cells.back();
      row.cells.insert(row.cells.end(), texts_.copies(last.text.size(), 1100), last);
      size *= row.cells.size();
    }
    width_ = std::max(width_, row.cells.size());
    texts_.spend(width_);
    row.end = line_end();
    if (rules_.blank_lines) choices_.maybe(20, [&] { row.end += line_end(); });
    rows_.insert(rows_.end(), 1 + texts_.copies(size + width_, 5000), row);
  }

  void write(Row& row, testing::Document<testing::Table>& document) const {
    std::vector<std::string>& content = document.content.emplace_back();
    for (Cell& cell : row.cells) {
      if (!content.empty()) document.text += rules_.separator;
      // A row of one empty cell would be a blank line.
      const bool would_be_blank = cell.text.empty() && row.cells.size() == 1;
      if (would_be_blank && !rules_.quotes) cell.text = "a";
      const bool needs_quotes = would_be_blank || cell.text.find_first_of(syntax_) != std::string::npos;
      document.text += rules_.quotes && (needs_quotes || cell.has_needless_quotes)
                           ? quoted_with(cell.text, rules_.quote)
                           : cell.text;
      content.push_back(std::move(cell.text));
    }
    document.text += row.end;
  }

  Choices& choices_;
  const testing::Rules& rules_;
  std::string syntax_;
  RandomTexts texts_;
  std::vector<Row> rows_;
  std::size_t width_ = 0;
  std::size_t quote_percent_ = 0;
  bool drifts_ = false;
};

/// Names come and go from record to record, and their values drift.
inline std::vector<testing::Record> random_records(Choices& choices, const testing::Rules& rules) {
  RandomTexts texts = texts_of_cells(choices, rules);
  std::vector<testing::Record> records;
  const auto add_record = [&] {
    testing::Record record;
    std::set<std::string> names;
    std::size_t size = 0;
    const auto add_field = [&] {
      std::string name = distinct_among(names, texts.name());
      std::string value = texts.allowed_part(choices.chance(50) ? texts.text() : texts.drifted(records.size()).first);
      size += name.size() + value.size();
      record.emplace_back(std::move(name), value.empty() ? "a" : std::move(value));
    };
    for (std::size_t percent = 100; !texts.is_spent() && choices.maybe(percent, add_field);) percent = 70;
    if (!record.empty()) records.insert(records.end(), 1 + texts.copies(size, 5000), record);
  };
  for (std::size_t percent = 100; !texts.is_spent() && choices.maybe(percent, add_record);) percent = 75;
  return records;
}

}}}  // namespace widen
