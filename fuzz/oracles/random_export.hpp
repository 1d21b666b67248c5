// A seeded table, written as some program in some country would export it.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "random_data.hpp"

namespace widen::test {

class RandomExport {
 public:
  struct Value {
    std::string written;
    std::string meant;  ///< In widen's plain spelling; empty for null.
  };

  std::vector<std::vector<Value>> rows;
  std::string text;
  bool has_header;

  explicit RandomExport(unsigned seed) : has_header(seed % 4 != 0), random_(seed) {
    const bool has_decimal_comma = one_in(2);
    point_ = has_decimal_comma ? "," : ".";
    thousands_ = has_decimal_comma ? random_.one_of({"", ".", " ", "\xC2\xA0"}) : random_.one_of({"", ",", "'"});
    // Beside another separator nothing would tell 1.250 from a fraction, and the rules read it as one.
    separator_ = thousands_ == "." ? ";" : random_.one_of({",", ";", "\t", "|"});
    rows.resize(2 + random_.below(12));
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row].push_back({std::to_string(row + 1), std::to_string(row + 1)});
    for (std::size_t left = 2 + random_.below(4); left != 0; --left) add_column();
    write();
  }

 private:
  bool one_in(std::size_t count) { return random_.below(count) == 0; }

  static std::string padded(std::size_t number) { return (number < 10 ? "0" : "") + std::to_string(number); }

  void add_column() {
    const std::size_t kind = random_.below(5);
    const std::string marker = random_.one_of({"", "", "NA", "N/A", "-", "\\N", "NULL"});
    const std::string style =
        kind < 2 ? random_.one_of({"-n", "-n", "(n)", "n-", "-$n", "-n €"})
        : kind == 2
            ? random_.one_of({"d/m/Y", "m/d/Y", "D.M.Y", "Y/m/d", "Y-M-D", "D-M-y", "m/d/y", "D-b-y", "b d, Y"}) +
                  random_.one_of({"", "", " H:N", " h:N a"})
            : random_.one_of({"t f", "yes no", "TRUE FALSE"});
    const std::size_t decimals = kind == 0 ? 0 : 1 + random_.below(4);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const bool truth = row < 2 ? row == 0 : one_in(2);
      const std::string word = random_.one_of({"oak", "NA", "a, b", "5\" nail", "x;y", "-"});
      rows[row].push_back(kind == 4              ? (row < 2 ? Value{"elm", "elm"} : Value{word, word})
                          : row > 1 && one_in(5) ? Value{marker, ""}
                          : kind < 2             ? number(style, decimals)
                          : kind == 2
                              ? date(style)
                              : Value{truth ? style.substr(0, style.find(' ')) : style.substr(style.find(' ') + 1),
                                      truth ? "true" : "false"});
    }
  }

  Value number(const std::string& style, std::size_t decimals) {
    const std::string whole = std::to_string(
        random_.below(std::array<std::size_t, 4>{10, 1000, 1'000'000, 100'000'000}[random_.below(4)]) + 1);
    std::string fraction;
    while (fraction.size() < decimals) fraction += std::to_string(random_.below(10));
    std::string digits = whole;
    for (std::size_t at = whole.size(); at > 3; at -= 3) digits.insert(at - 3, thousands_);
    if (decimals != 0) digits += point_ + fraction;
    const bool is_negative = one_in(4);
    std::string written;
    for (const char c : style) {
      if (c == 'n') written += digits;
      if (c != 'n' && (is_negative || (c != '-' && c != '(' && c != ')'))) written += c;
    }
    return {written, (is_negative ? "-" : "") + whole + (decimals == 0 ? "" : "." + fraction)};
  }

  Value date(const std::string& style) {
    const std::size_t year = 2000 + random_.below(45);
    const std::size_t month = 1 + random_.below(12);
    const std::size_t day = 1 + random_.below(one_in(3) ? 28 : 12);
    const std::size_t hour = random_.below(24);
    const std::string minute = padded(random_.below(60));
    const std::map<char, std::string> parts{
        {'Y', std::to_string(year)},
        {'y', padded(year % 100)},
        {'m', std::to_string(month)},
        {'M', padded(month)},
        {'b', std::string("JanFebMarAprMayJunJulAugSepOctNovDec").substr(3 * month - 3, 3)},
        {'d', std::to_string(day)},
        {'D', padded(day)},
        {'H', padded(hour)},
        {'h', std::to_string((hour + 11) % 12 + 1)},
        {'N', minute},
        {'a', hour < 12 ? "AM" : "PM"}};
    std::string written;
    for (const char c : style) written += parts.contains(c) ? parts.at(c) : std::string(1, c);
    const bool has_time = style.find(':') != std::string::npos;
    return {written, parts.at('Y') + "-" + padded(month) + "-" + padded(day) +
                         (has_time ? "T" + padded(hour) + ":" + minute + ":00" : "")};
  }

  std::string line(const std::vector<std::string>& cells, bool trails) const {
    std::string out;
    for (const std::string& cell : cells) {
      std::string quoted = "\"";
      for (const char c : cell) quoted += c == '"' ? escape_ + c : std::string(1, c);
      out += (&cell == cells.data() ? "" : separator_) +
             (quotes_all_ || cell.find_first_of(separator_ + '"') != std::string::npos ? quoted + '"' : cell);
    }
    return out + (trails ? separator_ : "") + line_end_;
  }

  void write() {
    line_end_ = random_.one_of({"\n", "\r\n"});
    escape_ = random_.one_of({"\"", "\"", "\\"});
    quotes_all_ = one_in(4);
    const bool rows_trail = one_in(5);
    std::vector<std::string> names;
    while (names.size() < rows[0].size())
      names.push_back("field " + std::string(1, static_cast<char>('a' + names.size())));
    const std::string header = has_header ? line(names, one_in(rows_trail ? 2 : 8)) : "";
    if (one_in(6)) text += "# exported by a script" + line_end_;
    if (one_in(4)) text += line({"Monthly report"}, false) + line({"Printed", "2026-02-03"}, false) + line_end_;
    text += header;
    if (has_header && one_in(6))
      text += line(std::vector<std::string>(names.size(), "---"), false).substr(0, quotes_all_ ? 0 : std::string::npos);
    for (const std::vector<Value>& row : rows) {
      std::vector<std::string> cells;
      cells.reserve(row.size());
      for (const Value& value : row) cells.push_back(value.written);
      text += line(cells, rows_trail) + (one_in(20) ? header : "");
    }
    if (one_in(4)) text += random_.one_of({"", line_end_}) + line({"End of report"}, false);
  }

  RandomData random_;
  std::string point_;
  std::string thousands_;
  std::string separator_;
  std::string line_end_;
  std::string escape_;
  bool quotes_all_ = false;
};

}  // namespace widen::test
