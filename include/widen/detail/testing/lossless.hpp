// The promise itself: each value that a format found is in its row of the output, with the same meaning.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/testing/meaning.hpp"
#include "widen/detail/testing/records.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Meanings = std::map<std::string, int>;

/// The string at a quote, which may be cut short or hold bad escapes: any text that opens a bracket is searched.
inline std::string take_json_string(const std::string& json, std::size_t& at) {
  std::string text;
  for (++at; at < json.size() && json[at] != '"';) {
    const CodePoint escape = json[at] == '\\' ? json_escape(&json[at]) : CodePoint{};
    if (escape.size == 0) {
      text += json[at++];
    } else {
      append_utf8(text, escape.value);
      at += escape.size;
    }
  }
  ++at;
  return text;
}

/// Counts the scalars of some JSON, and those of the JSON in its strings.
inline void count_output(const std::string& json, Meanings& found) {
  for (std::size_t at = 0; (at = json.find_first_not_of("{}[],:", at)) < json.size();) {
    if (json[at] != '"') {
      const std::size_t begin = std::exchange(at, json.find_first_of("{}[],:\"", at));
      if (json.compare(begin, at - begin, "null") != 0) ++found[meaning(json.substr(begin, at - begin))];
      continue;
    }
    const std::string text = take_json_string(json, at);
    if (at < json.size() && json[at] == ':') continue;
    ++found[meaning(text)];
    if (text.starts_with('{') || text.starts_with('[')) count_output(text, found);
  }
}

inline void count_input(const Value& value, const Options& options, Meanings& wanted) {
  const bool is_json = is_among(value.kind, CellKind::json_string, CellKind::json_escaped, CellKind::json_token);
  const std::string_view text = trim(value.text);
  if (!text.empty() && (is_json || text != options.null_value)) ++wanted[meaning(text)];
  for (const Value& part : value.parts) {
    // The inner XML stands for all that it holds.
    if (value.kind != CellKind::xml_mixed || part.role == Role::attribute) count_input(part, options, wanted);
  }
}

/// Tells whether the options leave every value its plain meaning, and ask for no loss.
inline bool promises_plain_values(const Options& options) {
  return !rescue_column(options).empty() && options.schema_hints.empty() && options.date_format.empty() &&
         options.timestamp_format.empty() && options.time_zone.empty() && options.decimal_separator == '.' &&
         options.thousands_separator.empty() && options.column_options.empty() && options.true_value.empty() &&
         options.false_value.empty() && options.currency_symbol.empty() && !options.accounting_numbers &&
         !options.percentages && !options.cut_nanoseconds;
}

inline std::string find_lost_value(const Records& input, std::string_view json_lines, const Options& options) {
  auto malformed = input.malformed.begin();
  for (std::size_t row = 0; row < input.rows.size(); ++row) {
    if (json_lines.empty()) return "row " + std::to_string(row) + " is lost";
    const std::string line(json_lines.substr(0, json_lines.find('\n')));
    json_lines.remove_prefix(line.size() + 1);
    Meanings wanted;
    count_input(input.rows[row], options, wanted);
    if (malformed != input.malformed.end() && malformed->row == row) ++wanted[meaning(malformed++->text)];
    Meanings found;
    count_output(line, found);
    const auto lost = std::find_if(wanted.begin(), wanted.end(),
                                   [&](const auto& entry) { return found[entry.first] < entry.second; });
    if (lost != wanted.end()) return printable("the " + lost->first + " is not in its row: " + line);
  }
  return json_lines.empty() ? "" : "there are more rows than records";
}

}}}  // namespace widen
