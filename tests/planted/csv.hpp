// A small parser of RFC 4180, and the bugs that can be planted in it.
#pragma once

#include <optional>

#include "cursor.hpp"
#include "widen/testing/content.hpp"

namespace planted {

class Csv : Cursor {
 public:
  using Cursor::Cursor;

  static constexpr const char* bugs[] = {"a doubled quote stays double",
                                         "a backslash escapes a quote",
                                         "a line end closes a quote",
                                         "CRLF in quotes becomes LF",
                                         "the CR of CRLF stays in the cell",
                                         "a last line without an end is lost",
                                         "an empty last cell is lost",
                                         "spaces are trimmed",
                                         "a line with # is a comment",
                                         "a row of one empty cell is lost",
                                         "NULL becomes empty",
                                         "a minus sign is lost",
                                         "a cell ends after 4096 bytes",
                                         "a cell of 256 bytes is empty",
                                         "a row ends after 255 cells",
                                         "the file ends after 1024 rows",
                                         "a doubled quote is missed across a block of 64 bytes",
                                         "CRLF is missed across a block of 4096 bytes",
                                         "U+2028 ends a line"};

  std::optional<widen::testing::Table> parse() {
    widen::testing::Table table;
    while (!at_end()) {
      const bool is_comment = sees("#") && has("a line with # is a comment");
      std::vector<std::string> row;
      do {
        const std::optional<std::string> text = sees("\"") ? quoted() : plain();
        if (!text) return std::nullopt;
        row.push_back(spoiled(*text));
      } while (take(","));
      const bool has_end = take_line_end();
      if (!has_end && !at_end()) return std::nullopt;
      if (row.size() > 1 && row.back().empty() && has("an empty last cell is lost")) row.pop_back();
      if (row.size() > 255 && has("a row ends after 255 cells")) row.resize(255);
      const bool is_lost = is_comment || (!has_end && has("a last line without an end is lost")) ||
                           (row.size() == 1 && row[0].empty() && has("a row of one empty cell is lost")) ||
                           (table.size() == 1024 && has("the file ends after 1024 rows"));
      if (!is_lost) table.push_back(std::move(row));
    }
    return table;
  }

 private:
  bool take_line_end() {
    if (offset() % 4096 == 4095 && has("CRLF is missed across a block of 4096 bytes") && take("\r")) return true;
    return take("\n") || take("\r\n");
  }

  std::optional<std::string> plain() {
    std::string text = take_until_one_of(has("the CR of CRLF stays in the cell") ? ",\n" : ",\r\n");
    if (has("U+2028 ends a line")) text = text.substr(0, text.find("\xE2\x80\xA8"));
    if (has("spaces are trimmed")) text.erase(0, text.find_first_not_of(' '));
    return text;
  }

  std::optional<std::string> quoted() {
    take("\"");
    for (std::string text; !at_end();) {
      const bool misses_pair = offset() % 64 == 63 && has("a doubled quote is missed across a block of 64 bytes");
      if (!misses_pair && take("\"\"")) {
        text += has("a doubled quote stays double") ? "\"\"" : "\"";
      } else if (has("a backslash escapes a quote") && take("\\\"")) {
        text += '"';
      } else if (take("\"") || (sees("\n") && has("a line end closes a quote"))) {
        return text;
      } else {
        if (sees("\r\n") && has("CRLF in quotes becomes LF")) take("\r");
        text += take_bytes(1);
      }
    }
    return std::nullopt;
  }

  std::string spoiled(const std::string& text) const {
    if ((text == "NULL" && has("NULL becomes empty")) || (text.size() == 256 && has("a cell of 256 bytes is empty")))
      return "";
    if (text.starts_with("-1") && has("a minus sign is lost")) return text.substr(1);
    return has("a cell ends after 4096 bytes") ? text.substr(0, 4096) : text;
  }
};

}  // namespace planted
