// Fuzzes an ordinary parser of CSV, which takes text and gives strings.
#include "widen/testing/judge.hpp"

std::optional<widen::testing::Table> parse_csv(std::string_view text) {
  widen::testing::Table table{{""}};
  bool in_quotes = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool is_last = at + 1 == text.size();
    if (c == '"' && in_quotes && !is_last && text[at + 1] == '"') {
      table.back().back() += text[++at];
    } else if (c == '"') {
      in_quotes = !in_quotes;
    } else if (in_quotes || (c != ',' && c != '\n' && c != '\r')) {
      table.back().back() += c;
    } else if (c == ',') {
      table.back().emplace_back();
    } else if (c == '\n' && !is_last) {
      table.push_back({""});
    }
  }
  return in_quotes ? std::nullopt : std::optional(table);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen::testing;
  return verdict(check_csv_parser(parse_csv, as_text(bytes, size)));
}
