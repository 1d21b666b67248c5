#include <optional>
#include <vector>

#include "oracles/oracles.hpp"
#include "widen/detail/testing/records.hpp"

namespace widen::oracles {
namespace {

/// None unless every quote is in its place.
std::optional<std::string> take_cell(std::string_view& text) {
  std::string cell;
  if (!text.starts_with('"')) {
    cell = text.substr(0, text.find_first_of(",\r\n"));
    text.remove_prefix(cell.size());
    return cell.find('"') == std::string::npos ? std::optional(cell) : std::nullopt;
  }
  while (text.starts_with('"')) {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) return std::nullopt;
    cell += text.substr(1, close - 1);
    text.remove_prefix(close + 1);
    if (text.starts_with('"')) cell += '"';
  }
  return text.empty() || text.find_first_of(",\r\n") == 0 ? std::optional(cell) : std::nullopt;
}

/// None unless all rows have one width, of at least two cells.
std::optional<Table> read_table(std::string_view text) {
  Table table;
  while (!text.empty()) {
    std::vector<std::string>& row = table.emplace_back();
    for (bool more = true; more;) {
      const std::optional<std::string> cell = take_cell(text);
      if (!cell) return std::nullopt;
      row.push_back(*cell);
      more = text.starts_with(',');
      text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    }
    if (row.size() < 2 || row.size() != table[0].size()) return std::nullopt;
  }
  return table;
}

}  // namespace

std::string compare_with_plain_csv(std::string_view text) {
  const std::optional<Table> expected = read_table(text);
  const bool names_separator = detail::equal_ignoring_case(text.substr(0, 4), "sep=");
  if (!expected || !is_plain_start(text) || names_separator || detail::valid_utf8_prefix(text) != text.size())
    return {};
  Options options;
  options.separator = ",";
  options.header = false;
  Records records;
  if (const Status status = read_records(FileFormat::csv, text, options, records); !status) {
    return "RFC 4180 text is refused: " + status.error().to_string();
  }
  Table actual;
  for (const Value& row : records.rows) {
    actual.emplace_back();
    for (const Value& cell : row.parts) actual.back().push_back(cell.text);
  }
  return actual == *expected && records.malformed.empty() ? "" : "RFC 4180 text gives other cells";
}

}  // namespace widen::oracles
