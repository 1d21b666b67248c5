#include "oracles/oracles.hpp"
#include "widen/detail/testing/lossless.hpp"
#include "widen/retype.hpp"

namespace widen::oracles {

namespace {

/// As under a hint: a code such as 007 may be a number, and a time without a zone is in UTC.
std::string declared_meaning(std::string_view text) {
  std::string bare(text);
  const std::size_t first = bare.starts_with('-') || bare.starts_with('+') ? 1 : 0;
  if (detail::meaning(bare).starts_with("text")) {
    while (bare.size() > first + 1 && bare[first] == '0' && detail::is_digit(bare[first + 1])) bare.erase(first, 1);
  }
  const std::string meaning = detail::meaning(bare.starts_with('+') ? bare.substr(1) : bare);
  return meaning.starts_with("moment") && !meaning.ends_with(" UTC") ? meaning + " UTC" : meaning;
}

/// Counts the scalars of some JSON. A string that holds JSON counts as the scalars in it, since a value may go between
/// a struct, a STRING and the rescued data.
void count_scalars(const std::string& json, int step, detail::Meanings& counts) {
  for (std::size_t at = 0; (at = json.find_first_not_of("{}[],: \t\r\n", at)) < json.size();) {
    if (json[at] != '"') {
      const std::size_t begin = std::exchange(at, json.find_first_of("{}[],:\"", at));
      const std::string_view token = detail::trim(std::string_view(json).substr(begin, at - begin));
      if (token != "null") counts[declared_meaning(token)] += step;
      continue;
    }
    const std::string text = detail::take_json_string(json, at);
    const std::string_view core = detail::trim(text);
    if (core.empty() || json.find_first_not_of(" \t\r\n", at) == json.find(':', at)) continue;
    if (core.starts_with('{') || core.starts_with('[')) {
      count_scalars(text, step, counts);
    } else if (core != "null") {
      counts[declared_meaning(core)] += step;
    }
  }
}

}  // namespace

std::string retype_and_compare(RecordBatch& rows, std::string_view ddl, FileFormat format, const Options& options) {
  const Result<Schema> schema = retyped_schema(*rows.schema, ddl, options);
  if (!schema) return {};
  const std::vector<std::string> before = detail::split_text(to_json_lines(rows), '\n');
  Result<Retyped> done = retype(std::move(rows), *schema, options, {"", [&](std::string_view) { return format; }});
  if (!done) return done.error().to_string();
  rows = std::move(done->rows);
  const std::vector<std::string> after = detail::split_text(to_json_lines(rows), '\n');
  if (before.size() != after.size()) return "the number of rows has changed";
  for (std::size_t row = 0; row < before.size(); ++row) {
    detail::Meanings counts;
    count_scalars(before[row], 1, counts);
    count_scalars(after[row], -1, counts);
    for (const auto& [value, count] : counts) {
      if (count != 0)
        return printable("under " + std::string(ddl) + " the " + value + (count > 0 ? " is lost: " : " is new: ") +
                         before[row] + " -> " + after[row]);
    }
  }
  return {};
}

}  // namespace widen::oracles
