// Seeded inputs that lie near the borders of the rules.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "widen/detail/testing/choices.hpp"
#include "widen/options.hpp"

namespace widen::test {

class RandomData : public detail::Choices {
 public:
  explicit RandomData(unsigned seed) : Choices(seed) {
    for (std::size_t& habit : habits_) habit = below(families);
    noise_ = std::array<std::size_t, 3>{4, 60, 100'000}[below(3)];
  }

  /// Columns keep to a family of values, so that fast lanes open; now and then a value strays.
  std::string value(std::size_t column) {
    const std::string sign = below(4) == 0 ? "-" : "";
    switch (below(noise_) == 0 ? below(families + 1) : habits_[column % habits_.size()]) {
      case 0:
        return sign + number(1 + below(5));
      case 1:
        return sign + one_of({"2147483647", "2147483648", "32768", "127", "0", number(10), number(1 + below(20))});
      case 2:
        return sign + number(1 + below(3)) + "." + digits(2);
      case 3:
        return sign + one_of({"0", number(1 + below(9))}) + "." + digits(1 + below(17)) + one_of({"", "", "00"});
      case 4:
        return sign + number(1) + "." + digits(1 + below(16)) + one_of({"", "e-5", "E+30", "e-300"});
      case 5:
        return one_of({"true", "false"});
      case 6:
        return day();
      case 7:
        return day() + "T" + number_between(0, 23) + ":" + number_between(0, 59) + one_of({":07", ":59.25", ""}) +
               zone_;
      case 8:
        return one_of({"ok", "größe", "a b", "東京", "a long text that needs more than one vector to be copied"});
      default:
        return one_of({"", " 1", "007", "NaN", "-Inf", ".5", "5.", "-", "1.2.3", "1-2", "TRUE", "2023-02-29",
                       "x,\"y\"\n<&", "2025-01-01T24:00:00", "2025-01-01 10:00:00+01:00", number(40), "-0", "-0.0"});
    }
  }

  std::string day() {
    return number(4) + "-" + number_between(1, 12) + "-" + number_between(1, below(noise_) == 0 ? 31 : 28);
  }

  std::string text(FileFormat format, std::size_t rows) {
    if (format == FileFormat::csv) return csv(rows);
    const bool is_array = format == FileFormat::json && below(3) == 0;
    std::string out = format == FileFormat::xml ? "<d>\n" : is_array ? "[" : "";
    for (std::size_t row = 0; row < rows; ++row) {
      out += format == FileFormat::xml ? element("r", 0, 0) : object(0);
      out += is_array && row + 1 != rows ? ",\n" : "\n";
    }
    return out + (format == FileFormat::xml ? "</d>" : is_array ? "]" : "");
  }

  /// With a few bytes changed, to characters that matter in some format.
  std::string damaged(std::string text) {
    for (std::size_t left = 1 + below(3); left != 0; --left) {
      text.replace(below(text.size()), below(3),
                   one_of({"", "\"", ",", "\n", "\r", "{", "]", "<", ">", "\\", "&", "\xC3"}));
    }
    return text;
  }

 private:
  static constexpr std::size_t families = 9;

  std::string digits(std::size_t count) {
    std::string out;
    while (out.size() < count) out += static_cast<char>('0' + below(10));
    return out;
  }

  std::string number(std::size_t count) { return std::to_string(1 + below(9)) + digits(count - 1); }
  std::string number_between(std::size_t least, std::size_t most) {
    return std::to_string(100 + least + below(most + 1 - least)).substr(1);
  }
  std::string name(std::size_t index) { return {static_cast<char>((below(4 * noise_) == 0 ? 'A' : 'a') + index)}; }

  static std::string replaced(const std::string& text, std::string_view from, const std::vector<std::string>& to) {
    std::string out;
    for (const char c : text) out += from.find(c) == std::string_view::npos ? std::string(1, c) : to[from.find(c)];
    return out;
  }

  std::string csv(std::size_t rows) {
    const std::string line_end = one_of({"\n", "\r\n"});
    const bool quotes_all = below(4) == 0;
    const std::size_t width = 2 + below(5);
    std::string out;
    for (std::size_t i = 0; i < width * (rows + 1); ++i) {
      const std::string cell = i < width ? name(i) : below(12) == 0 ? "" : value(i % width);
      const bool quoted = quotes_all || cell.find_first_of(",\"\n") != std::string::npos;
      out += quoted ? "\"" + replaced(cell, "\"", {"\"\""}) + "\"" : cell;
      out += i % width + 1 == width ? line_end : ",";
    }
    return out;
  }

  std::string json_value(std::size_t column, std::size_t depth) {
    if (below(15) == 0) return "null";
    const std::size_t shape = below(noise_) == 0 ? below(5) : column % 5;
    if (shape == 3 && depth < 2) return object(depth + 1);
    if (shape == 4 && depth < 3) {
      std::string out = "[";
      for (std::size_t left = below(4); left != 0; --left)
        out += json_value(column + 2 + 2 * depth, depth + 1) + (left == 1 ? "" : ",");
      return out + "]";
    }
    const std::string text = value(column);
    const bool is_token = text == "true" || text == "false" ||
                          (text.find_first_not_of("0123456789-+.eE") == std::string::npos && text.size() > 3 &&
                           text.find('-', 1) != 4 && text != "1.2.3");
    return is_token ? text : "\"" + replaced(text, "\"\n", {"\\\"", "\\n"}) + "\"";
  }

  std::string object(std::size_t depth) {
    std::string out;
    for (std::size_t i = 0; i < 5; ++i) {
      const std::size_t key = below(noise_) == 0 ? below(7) : i;
      if (below(8) != 0) out += (out.empty() ? "\"" : ",\"") + name(key) + "\":" + json_value(key + depth, depth);
    }
    return "{" + out + "}";
  }

  std::string element(const std::string& tag, std::size_t column, std::size_t depth) {
    const auto text = [&](std::size_t of) { return replaced(value(of), "<&\"", {"&lt;", "&amp;", "&quot;"}); };
    std::string out = "<" + tag + (column % 3 == 0 && below(5) != 0 ? " k=\"" + text(column + 1) + "\">" : ">");
    const bool has_children = depth == 0 || (depth < 3 && (column == 3 || below(noise_) == 0));
    if (!has_children || below(noise_) == 0) out += text(column);
    for (std::size_t i = 0; has_children && i < 5 - depth; ++i) {
      for (std::size_t left = i == 1 || below(noise_) == 0 ? below(3) : 1; left != 0; --left)
        out += element(name(i), i + depth, depth + 1);
    }
    return out + "</" + tag + ">";
  }

  std::array<std::size_t, 8> habits_{};
  std::size_t noise_ = 0;
  std::string zone_ = one_of({"", "Z"});
};

}  // namespace widen::test
