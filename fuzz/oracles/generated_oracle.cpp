// Has the judges for other people's parsers judge widen's own three.
#include "oracles/oracles.hpp"
#include "widen/detail/testing/token_properties.hpp"

namespace widen::oracles {
namespace {

/// Gives none if the text is refused, or is malformed.
std::optional<std::vector<Value>> rows_in(FileFormat format, std::string_view text, const Options& options) {
  Records records;
  const bool is_sound = read_records(format, text, options, records) && records.malformed.empty();
  return is_sound ? std::optional(std::move(records.rows)) : std::nullopt;
}

std::optional<Table> table_in(std::string_view text, const Options& options) {
  const std::optional<std::vector<Value>> rows = rows_in(FileFormat::csv, text, options);
  if (!rows) return std::nullopt;
  Table table;
  for (const Value& row : *rows) {
    table.emplace_back();
    for (const Value& cell : row.parts) table.back().push_back(cell.text);
  }
  return table;
}

JsonValue as_json(const Value& value) {
  using JsonKind = JsonValue::Kind;
  const bool is_truth = value.text == "true" || value.text == "false";
  JsonValue json{value.kind == CellKind::null         ? JsonKind::null
                 : value.kind == CellKind::object     ? JsonKind::object
                 : value.kind == CellKind::array      ? JsonKind::array
                 : value.kind != CellKind::json_token ? JsonKind::string
                 : is_truth                           ? JsonKind::boolean
                                                      : JsonKind::number,
                 value.text};
  if (value.role == Role::member) json.name = value.name;
  for (const Value& part : value.parts) json.items.push_back(as_json(part));
  return json;
}

XmlElement as_xml(const Value& value) {
  XmlElement element{value.name, {}, value.text};
  for (const Value& part : value.parts) {
    if (part.role == Role::attribute) element.attributes.emplace_back(part.name.substr(1), part.text);
    if (part.role == Role::text) element.text += part.text;
    if (part.role == Role::member) element.children.push_back(as_xml(part));
  }
  return element;
}

std::string judge_own(FileFormat format, std::string_view entropy, const Rules& rules, const Options& options) {
  if (format == FileFormat::csv)
    return check_csv_parser([&](std::string_view text) { return table_in(text, options); }, entropy, rules);
  const auto parse_json = [&](std::string_view text) -> std::optional<JsonValue> {
    std::optional<std::vector<Value>> rows = rows_in(format, text, options);
    return rows ? std::optional(as_json({"", Role::member, CellKind::array, "", 0, *std::move(rows)})) : std::nullopt;
  };
  const auto parse_xml = [&](std::string_view text) -> std::optional<XmlElement> {
    std::optional<std::vector<Value>> rows = rows_in(format, text, options);
    if (!rows) return std::nullopt;
    for (Value& row : *rows) row.name = "row";
    return as_xml({"rows", Role::member, CellKind::object, "", 0, *std::move(rows)});
  };
  return format == FileFormat::json ? check_json_parser(parse_json, entropy, rules)
                                    : check_xml_parser(parse_xml, entropy, rules);
}

}  // namespace

std::string check_generated(FileFormat format, std::string_view entropy) {
  const std::uint64_t variant = stable_hash(entropy.substr(0, 2)) >> 32U;
  Rules rules{.longest = 3000, .byte_order_mark = true, .only_records = true, .mixed_content = false};
  rules.json_lines = variant % 2 == 0;
  rules.separator = ",;\t|"[variant % 4];

  Options options;
  options.separator = std::string{rules.separator};
  options.header = false;
  options.multi_line = format != FileFormat::json || !rules.json_lines;
  options.row_tag = "row";
  options.attribute_prefix = "@";
  options.ignore_surrounding_spaces = false;
  const std::string text = format == FileFormat::csv    ? generate_csv(entropy, rules).text
                           : format == FileFormat::json ? generate_json(entropy, rules).text
                                                        : generate_xml(entropy, rules).text;
  // A file of nothing but white space is an empty one, by design.
  if (trim(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)).empty()) return {};
  Trial typed{text};
  typed.options.row_tag = "row";
  return judge_own(format, entropy, rules, options) + check_tokens(parser_of(format), {text, options}) +
         (variant % 8 < 2 ? check_pipeline(parser_of(format), typed) : "");
}

}  // namespace widen::oracles
