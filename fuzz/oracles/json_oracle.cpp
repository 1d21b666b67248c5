#include <cstdlib>

#include "oracles/oracles.hpp"
#include "widen/detail/base/simdjson.hpp"
#include "widen/detail/testing/records.hpp"

namespace widen::oracles {
namespace {

using simdjson::dom::element;

bool is_same(const Value& ours, element theirs);

bool has_same_parts(const Value& ours, element theirs) {
  auto part = ours.parts.begin();
  if (simdjson::dom::object members; theirs.get(members) == simdjson::SUCCESS) {
    for (const auto member : members) {
      if (part == ours.parts.end() || part->name != member.key || !is_same(*part++, member.value)) return false;
    }
  } else if (simdjson::dom::array items; theirs.get(items) == simdjson::SUCCESS) {
    for (const element item : items) {
      if (part == ours.parts.end() || !is_same(*part++, item)) return false;
    }
  }
  return part == ours.parts.end();
}

bool is_same(const Value& ours, element theirs) {
  if (theirs.is_object()) return ours.kind == CellKind::object && has_same_parts(ours, theirs);
  if (theirs.is_array()) return ours.kind == CellKind::array && has_same_parts(ours, theirs);
  if (std::string_view text; theirs.get(text) == simdjson::SUCCESS) {
    return (ours.kind == CellKind::json_string || ours.kind == CellKind::json_escaped) && ours.text == text;
  }
  if (ours.kind != CellKind::json_token) return ours.kind == CellKind::null && theirs.is_null();
  if (bool truth = false; theirs.get(truth) == simdjson::SUCCESS) return ours.text == (truth ? "true" : "false");
  double number = 0;
  return theirs.get(number) == simdjson::SUCCESS && number == std::strtod(ours.text.c_str(), nullptr);
}

/// NaN, Infinity, and numbers too large for the DOM: widen keeps them all.
bool has_number_past_the_dom(const Value& value) {
  if (value.kind != CellKind::json_token) {
    return std::any_of(value.parts.begin(), value.parts.end(), has_number_past_the_dom);
  }
  return value.text.size() > 18 || !(std::abs(std::strtod(value.text.c_str(), nullptr)) < 1e308);
}

}  // namespace

std::string compare_with_json_dom(std::string_view line) {
  if (!line.starts_with('{') || line.find_first_of("\r\n") != std::string_view::npos) return {};
  Options options;
  options.mode = ParseMode::fail_fast;
  Records records;
  const Status status = read_records(FileFormat::json, line, options, records);
  if (!status && status.error().error_class == "NESTING_TOO_DEEP") return {};

  simdjson::dom::parser parser;
  element root;
  if (parser.parse(line.data(), line.size()).get(root) != simdjson::SUCCESS) {
    return !status || has_number_past_the_dom(records.rows.at(0)) ? "" : "JSON that simdjson refuses is accepted";
  }
  if (!status) return "JSON that simdjson accepts is refused: " + status.error().to_string();
  return records.rows.size() == 1 && is_same(records.rows[0], root) ? "" : "simdjson finds other values";
}

}  // namespace widen::oracles
