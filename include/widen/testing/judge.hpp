// Judges any parser of CSV, JSON or XML: one that takes text, and gives its content or none. It needs no library but
// the standard one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "widen/detail/testing/judging.hpp"
#include "widen/testing/generate.hpp"
#include "widen/testing/verdict.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Makes a valid document from the entropy, which may be any bytes, and has it parsed. It gives the empty string if the
/// content is right. Otherwise it looks for the smallest document that fails, and gives that with what was wanted. The
/// parser gets a copy of the exact size, with no NUL behind it.
inline std::string check_csv_parser(const std::function<std::optional<Table>(std::string_view)>& parse,
                                    std::string_view entropy, const Rules& rules = {}) {
  return detail::judge(
      entropy, [&](detail::Choices& choices) { return detail::RandomCsv(choices, rules).make(); },
      [&](const Document<Table>& document) { return detail::fault_of(parse, document, rules); });
}

/// Does the same for a parser of JSON.
inline std::string check_json_parser(const std::function<std::optional<JsonValue>(std::string_view)>& parse,
                                     std::string_view entropy, const Rules& rules = {}) {
  return detail::judge(
      entropy, [&](detail::Choices& choices) { return detail::RandomJson(choices, rules).make(); },
      [&](const Document<JsonValue>& document) { return detail::fault_of(parse, document, rules); });
}

/// Does the same for a parser of XML, which gives the root.
inline std::string check_xml_parser(const std::function<std::optional<XmlElement>(std::string_view)>& parse,
                                    std::string_view entropy, const Rules& rules = {}) {
  return detail::judge(
      entropy, [&](detail::Choices& choices) { return detail::RandomXml(choices, rules).make(); },
      [&](const Document<XmlElement>& document) { return detail::fault_of(parse, document, rules); });
}

}}}  // namespace widen
