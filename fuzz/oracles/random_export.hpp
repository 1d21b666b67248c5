// A table as some program in some country would export it, with all that stands around and among its rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/random_columns.hpp"

namespace widen::oracles {

class RandomExport {
 public:
  /// Holds a file, and the truth about each of its lines that has a value.
  struct File {
    struct Line {
      std::string text;
      std::size_t row = SIZE_MAX;  ///< This is its place in the columns, unless it is no row.
      std::size_t cells = 0;
    };

    std::string text;
    std::vector<Line> lines;
    bool has_second_table = false;
  };

  bool has_header;
  std::vector<WrittenColumn> columns;  ///< The first numbers the rows from 1.

  explicit RandomExport(Choices& choices) : has_header(!choices.one_in(4)), choices_(choices), locale_(choices) {
    columns.emplace_back().values.resize(2 + choices.below(12));
    for (std::size_t row = 0; row < rows(); ++row)
      columns[0].values[row] = {std::to_string(row + 1), std::to_string(row + 1)};
    RandomColumns random(choices, locale_, rows(), has_header);
    for (std::size_t left = 2 + choices.below(4); left != 0; --left) columns.push_back(random.next());
    char letter = 'a';
    for (WrittenColumn& column : columns)
      column.name = std::string{letter++, ' '} + (column.name.empty() ? "field" : column.name);
    line_end_ = choices.one_of({"\n", "\r\n"});
    escape_ = choices.one_of({"\"", "\"", "\\"});
    quotes_all_ = choices.one_in(4);
    rows_trail_ = choices.one_in(5);
    header_trails_ = choices.one_in(rows_trail_ ? 2 : 8);
  }

  std::size_t rows() const { return columns[0].values.size(); }

  /// Writes the rows from `first` up to `end`. A tidy file has no line in doubt and no second table.
  File write(std::size_t first, std::size_t end, bool is_tidy) {
    File file;
    const auto add = [&](const std::string& text, std::size_t row = SIZE_MAX, std::size_t cells = 0) {
      file.text += text + line_end_;
      file.lines.push_back({text, row, cells});
    };
    if (choices_.one_in(6)) add("# exported by a script");
    if (choices_.one_in(4)) {
      add(line({"Monthly report"}));
      add(line({"Printed", "2026-02-03"}));
      file.text += line_end_;
    }
    const std::string header = has_header ? line(names(), header_trails_) + line_end_ : "";
    file.text += header;
    if (has_header && !quotes_all_ && choices_.one_in(6))
      file.text += line(std::vector<std::string>(columns.size(), "---")) + line_end_;
    for (std::size_t row = first; row < end; ++row) {
      const bool is_short = !is_tidy && row > first + 3 && choices_.one_in(8);
      std::vector<std::string> cells;
      for (const WrittenColumn& column : columns) cells.push_back(column.values[row].written);
      if (is_short) cells.resize(2 + choices_.below(cells.size() - 2));
      add(line(cells, rows_trail_ && !is_short), row, cells.size());
      if (choices_.one_in(20)) file.text += header;
    }
    const std::size_t ending = choices_.below(is_tidy ? 4 : 8);
    if (ending == 0 || ending == 4) file.text += line_end_;
    if (ending == 0 || (ending == 5 && end > first + 3)) add(line({"End of report"}));
    // Two lines without names above a blank line may be titles.
    file.has_second_table = ending == 4 && (has_header || end > first + 2);
    for (const char* name : {"who", "Ada", "Bo"}) {
      if (file.has_second_table) add(*name == 'w' ? line({name, "age", "room"}) : line({name, "36", "7"}));
    }
    return file;
  }

 private:
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(columns.size());
    for (const WrittenColumn& column : columns) all.push_back(column.name);
    return all;
  }

  std::string line(const std::vector<std::string>& cells, bool trails = false) const {
    std::string out;
    for (const std::string& cell : cells) {
      std::string quoted = "\"";
      for (const char c : cell) quoted += c == '"' ? escape_ + c : std::string(1, c);
      out += (&cell == cells.data() ? "" : locale_.separator) +
             (quotes_all_ || cell.find_first_of(locale_.separator + '"') != std::string::npos ? quoted + '"' : cell);
    }
    return out + (trails ? locale_.separator : "");
  }

  Choices& choices_;
  Locale locale_;
  std::string line_end_;
  std::string escape_;
  bool quotes_all_;
  bool rows_trail_;
  bool header_trails_;
};

inline std::string export_of_seed(unsigned seed, bool is_tidy) {
  Choices choices(seed);
  RandomExport table(choices);
  return table.write(0, table.rows(), is_tidy).text;
}

}  // namespace widen::oracles
