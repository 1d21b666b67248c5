// What a generated document holds, and the rules that it keeps to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Widens or narrows the documents that a parser must read. The defaults are RFC 4180 with LF or CRLF, RFC 8259 without
/// a repeated key, and XML 1.0 without a DOCTYPE or a namespace, all in UTF-8.
struct Rules {
  bool unicode = true;           ///< Without this all text is ASCII.
  std::string forbidden{};       ///< No text has one of these ASCII characters. A generator may add digits and `a`.
  std::size_t longest = 70'000;  ///< No text is made longer than about so many bytes.
  std::size_t deepest = 100;     ///< JSON and XML nest no deeper than this.
  bool byte_order_mark = false;  ///< A document may begin with one.

  char separator = ',';
  char quote = '"';
  bool quotes = true;               ///< Without this no CSV cell has quotes, or needs them.
  bool crlf = true;                 ///< A CSV line may end with CRLF.
  bool lone_cr = false;             ///< It may end with a CR alone.
  bool blank_lines = false;         ///< They may stand between its rows, and are no rows.
  bool ragged_rows = false;         ///< Its rows may differ in width.
  bool control_characters = false;  ///< A cell or a record may have any, even NUL. JSON always has them, escaped.

  bool only_records = false;  ///< JSON is an array of objects, and XML has `row` elements in one of `rows`.
  bool json_lines = false;    ///< JSON has an object on each line. Its content is an array of them.
  bool exact_numbers = true;  ///< Without this a JSON number is within a double's range, and may come back as one.
  bool mixed_content = true;  ///< An XML element may have both text and children.
};

/// Holds every line of a CSV file, the header too, as the texts of its cells.
using Table = std::vector<std::vector<std::string>>;

/// Holds a value of JSON. The order of an object's members does not count.
struct JsonValue {
  /// Tells which of JSON's six kinds a value is.
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  /// This is `true` or `false`, a string without its escapes, or a number in any spelling of the same value.
  std::string text{};
  std::vector<JsonValue> items{};  ///< These are the items of an array, or the members of an object.
  std::string name{};              ///< A member has its key here.

  friend bool operator==(const JsonValue&, const JsonValue&) = default;
};

/// Holds an element of XML. The order of its attributes does not count.
struct XmlElement {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes{};
  std::string text{};  ///< This is all the character data that stands directly in it, joined, and with its spaces.
  std::vector<XmlElement> children{};

  friend bool operator==(const XmlElement&, const XmlElement&) = default;
};

/// Holds the names and texts of one flat record, for a format of your own. Neither is ever empty.
using Record = std::vector<std::pair<std::string, std::string>>;

/// Holds a valid document, and what a parser must find in it.
template <class Content>
struct Document {
  std::string text;
  Content content;
};

}}}  // namespace widen
