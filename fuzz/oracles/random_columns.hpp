// Columns as programs in many countries write them, each value together with what it means.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "widen/detail/testing/choices.hpp"

namespace widen::oracles {

using detail::Choices;

struct Locale {
  std::string point;
  std::string thousands;
  std::string separator;

  explicit Locale(Choices& choices) : point(choices.one_of({",", "."})) {
    thousands = point == "," ? choices.one_of({"", ".", " ", "\xC2\xA0"}) : choices.one_of({"", ",", "'"});
    // Beside another separator nothing would tell a lone 1.250 from a fraction, and the rules read it as one.
    separator = thousands == "." ? ";" : choices.one_of({",", ";", "\t", "|"});
  }
};

struct WrittenValue {
  std::string written;
  std::string meant;  ///< This has widen's plain spelling, and is empty for null.
};

struct WrittenColumn {
  std::string name;  ///< This is empty unless it takes the name to tell what the values are.
  std::vector<WrittenValue> values{};
};

class RandomColumns {
 public:
  RandomColumns(Choices& choices, const Locale& locale, std::size_t rows, bool has_names)
      : choices_(choices), locale_(locale), rows_(rows), has_names_(has_names) {}

  WrittenColumn next() {
    const std::size_t kind = choices_.below(7);
    if (kind < 2) return numbers(kind == 0 ? 0 : 1 + choices_.below(4));
    if (kind == 2) return dates();
    if (kind == 3) return truths();
    if (kind > 4) return rivals();
    return texts("", [&](std::size_t row) {
      return row < 2 ? "elm" : choices_.one_of({"oak", "NA", "a, b", "5\" nail", "x;y", "-"});
    });
  }

 private:
  static std::string padded(std::size_t number) { return (number < 10 ? "0" : "") + std::to_string(number); }
  std::string below(std::size_t limit) { return std::to_string(choices_.below(limit)); }

  template <class Make>
  WrittenColumn texts(std::string name, Make make) {
    WrittenColumn column{std::move(name)};
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::string text = make(row);
      column.values.push_back({text, text});
    }
    return column;
  }

  template <class Make>
  WrittenColumn with_nulls(Make make) {
    const std::string marker = choices_.one_of({"", "", "NA", "N/A", "-", "\\N", "NULL"});
    WrittenColumn column;
    for (std::size_t row = 0; row < rows_; ++row)
      column.values.push_back(row > 1 && choices_.one_in(5) ? WrittenValue{marker, ""} : make(row));
    return column;
  }

  /// Gives texts that look like numbers or dates and are none, in settings where the rules can tell that.
  WrittenColumn rivals() {
    const std::size_t kind = choices_.below(7);
    const auto parts = [&](const char* between, std::size_t first, std::size_t others) {
      std::string text = padded(choices_.below(first));
      for (int part = 0; part < 2; ++part) text.append(between).append(padded(choices_.below(others)));
      return text;
    };
    if (kind == 0 && has_names_) return texts("version", [&](std::size_t) { return "3." + below(13); });
    if (kind == 1 && has_names_) return texts("sort code", [&](std::size_t) { return parts("-", 32, 14); });
    if (kind == 2 && locale_.separator == ",") {
      const std::size_t least = choices_.one_in(2) ? 1 : 101;
      return texts("", [&](std::size_t row) {
        const std::size_t first = least + choices_.below(4);
        const std::string second = std::to_string(first + 1 + choices_.below(4));
        return std::to_string(first) + (row != 0 && choices_.one_in(4) ? "" : "," + second);
      });
    }
    if (kind == 3) return texts("", [&](std::size_t) { return parts(".", 24, 20); });
    if (kind == 4) return texts("", [&](std::size_t) { return "(19" + padded(choices_.below(100)) + ")"; });
    if (kind == 5 && locale_.thousands != ".")
      return texts("", [&](std::size_t) { return "48." + std::to_string(100 + choices_.below(900)); });
    return texts("", [&](std::size_t) {
      const std::string minor = below(4);
      return "6." + minor + "." + std::to_string(6000 + choices_.below(4000));
    });
  }

  WrittenColumn truths() {
    const std::string words = choices_.one_of({"t f", "yes no", "TRUE FALSE"});
    return with_nulls([&](std::size_t row) {
      const bool truth = row < 2 ? row == 0 : choices_.one_in(2);
      return WrittenValue{truth ? words.substr(0, words.find(' ')) : words.substr(words.find(' ') + 1),
                          truth ? "true" : "false"};
    });
  }

  WrittenColumn numbers(std::size_t decimals) {
    const std::string style = choices_.one_of({"-n", "-n", "(n)", "n-", "-$n", "-n €", "-n SEK"});
    return with_nulls([&](std::size_t) { return number(style, decimals); });
  }

  WrittenValue number(const std::string& style, std::size_t decimals) {
    constexpr std::array<std::size_t, 4> limits{10, 1000, 1'000'000, 100'000'000};
    const std::string whole = std::to_string(choices_.below(limits[choices_.below(4)]) + 1);
    std::string fraction;
    while (fraction.size() < decimals) fraction += below(10);
    std::string digits = whole;
    for (std::size_t at = whole.size(); at > 3; at -= 3) digits.insert(at - 3, locale_.thousands);
    if (decimals != 0) digits += locale_.point + fraction;
    const bool is_negative = choices_.one_in(4);
    std::string written;
    for (const char c : style) {
      if (c == 'n') written += digits;
      if (c != 'n' && (is_negative || (c != '-' && c != '(' && c != ')'))) written += c;
    }
    return {written, (is_negative ? "-" : "") + whole + (decimals == 0 ? "" : "." + fraction)};
  }

  WrittenColumn dates() {
    std::string style = choices_.one_of(
        {"d/m/Y", "m/d/Y", "D.M.Y", "Y/m/d", "Y-M-D", "D-M-y", "m/d/y", "y/M/D", "D.M.y", "D-b-y", "b d, Y"});
    style += choices_.one_of({"", "", " H:N", " h:N a"});
    // The rules take an order that scatters short years over decades for the wrong one.
    const std::size_t years = style.find('y') == std::string::npos ? 30 : 1 + choices_.below(15);
    const std::size_t first_year = 2000 + choices_.below(30);
    return with_nulls([&](std::size_t) { return date(style, first_year + choices_.below(years)); });
  }

  WrittenValue date(const std::string& style, std::size_t year) {
    const std::size_t month = 1 + choices_.below(12);
    const std::size_t day = 1 + choices_.below(choices_.one_in(3) ? 28 : 12);
    const std::size_t hour = choices_.below(24);
    const std::string minute = padded(choices_.below(60));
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

  Choices& choices_;
  const Locale& locale_;
  std::size_t rows_;
  bool has_names_;
};

}  // namespace widen::oracles
