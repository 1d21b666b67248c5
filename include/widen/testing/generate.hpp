// Turns any bytes, such as a fuzzer's, into a valid document and its true content. The same bytes and rules give the
// same document on every machine, within one release.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/testing/random_json.hpp"
#include "widen/detail/testing/random_tables.hpp"
#include "widen/detail/testing/random_xml.hpp"
#include "widen/testing/content.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Makes a CSV file of at least one row.
inline Document<Table> generate_csv(std::string_view entropy, const Rules& rules = {}) {
  detail::Choices choices = detail::Choices::from_entropy(entropy);
  return detail::RandomCsv(choices, rules).make();
}

/// Makes a JSON document, or JSON Lines.
inline Document<JsonValue> generate_json(std::string_view entropy, const Rules& rules = {}) {
  detail::Choices choices = detail::Choices::from_entropy(entropy);
  return detail::RandomJson(choices, rules).make();
}

/// Makes an XML document. Its content is its root.
inline Document<XmlElement> generate_xml(std::string_view entropy, const Rules& rules = {}) {
  detail::Choices choices = detail::Choices::from_entropy(entropy);
  return detail::RandomXml(choices, rules).make();
}

/// Prints a table as an array of arrays of strings.
inline std::string to_json(const Table& table) {
  return detail::json_array(table, [](const auto& row) { return detail::json_array(row, detail::json_string); });
}

/// Prints a record as an array of pairs, each a name and a text.
inline std::string to_json(const Record& record) {
  return detail::json_array(record, [](const auto& field) {
    return "[" + detail::json_string(field.first) + "," + detail::json_string(field.second) + "]";
  });
}

/// Prints records as an array of those.
inline std::string to_json(const std::vector<Record>& records) {
  return detail::json_array(records, [](const Record& record) { return to_json(record); });
}

/// Prints a value so that any parser reads it exactly: a number as `{"number":"1.50"}`, and an object as
/// `{"members":[["key",VALUE]]}`.
inline std::string to_json(const JsonValue& value) {
  using Kind = JsonValue::Kind;
  if (value.kind == Kind::null) return "null";
  if (value.kind == Kind::boolean) return detail::printable(value.text);
  if (value.kind == Kind::string) return detail::json_string(value.text);
  if (value.kind == Kind::number) return detail::json_object({{"number", detail::json_string(value.text)}});
  const std::string items = detail::json_array(value.items, [&](const JsonValue& item) {
    return value.kind == Kind::array ? to_json(item) : "[" + detail::json_string(item.name) + "," + to_json(item) + "]";
  });
  return value.kind == Kind::array ? items : detail::json_object({{"members", items}});
}

/// Prints an element as an object with its `name`, `attributes`, `text` and `children`.
inline std::string to_json(const XmlElement& element) {
  const auto print_child = [](const XmlElement& child) { return to_json(child); };
  return detail::json_object({{"name", detail::json_string(element.name)},
                              {"attributes", to_json(element.attributes)},
                              {"text", detail::json_string(element.text)},
                              {"children", detail::json_array(element.children, print_child)}});
}

}}}  // namespace widen
