// A format finds the same cells however its input is cut.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/testing/lossless.hpp"
#include "widen/detail/testing/ways.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline void describe(const Value& value, std::string& out) {
  out += json_string(value.name) + " role " + std::to_string(static_cast<int>(value.role)) + " kind " +
         std::to_string(static_cast<int>(value.kind)) + " at " + std::to_string(value.offset) + " " +
         json_string(value.text) + " (";
  for (const Value& part : value.parts) describe(part, out);
  out += ") ";
}

/// The rows before an error are left out, since the window that has the error is never handed on.
inline std::string transcript(Parser parser, const Way& way, std::string_view data) {
  Records records;
  if (const Status status = way.parse(parser, data, records.sink()); !status) return status.error().to_string();
  std::string out;
  for (const Value& row : records.rows) {
    describe(row, out);
    out += '\n';
  }
  for (const Records::Malformed& record : records.malformed) {
    out += "row " + std::to_string(record.row) + " " + json_string(record.text) + ": " + record.reason + "\n";
  }
  for (const auto& [what, count] : records.passed_over) out += what + ": " + std::to_string(count) + "\n";
  for (const PassedText& passed : records.passed_texts) out += std::to_string(passed.line) + " " + passed.text + "\n";
  return out + join_text(records.notices, "\n") + "\ndropped " + std::to_string(records.dropped_values);
}

/// Every instruction set, window size and chunking gives the same cells, malformed records and error.
inline std::string check_tokens(Parser parser, const testing::Trial& trial) {
  const std::vector<Way> ways = ways_for(trial);
  const std::string expected = transcript(parser, ways[0], trial.data);
  for (const Way& way : std::span(ways).subspan(1)) {
    const std::string actual = transcript(parser, way, trial.data);
    if (actual != expected) return "the cells differ with " + way.name() + first_difference(expected, actual);
  }
  return {};
}

}}}  // namespace widen
