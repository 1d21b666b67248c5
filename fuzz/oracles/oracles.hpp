// Second opinions on widen's own tokenizers, and on `cast`. Each returns how they differ, or the empty string.
#pragma once

#include <string>
#include <string_view>

#include "widen/detail/testing/choices.hpp"
#include "widen/json.hpp"
#include "widen/testing/harness.hpp"

namespace widen::oracles {

using namespace detail;

using namespace testing;

inline Parser parser_of(FileFormat format) {
  if (format == FileFormat::csv) return parse_as<Csv>;
  return format == FileFormat::json ? parse_as<Json> : parse_as<Xml>;
}

/// Gives the parser of the format that the options name, or else of the one that the first byte suggests.
inline Parser likely_parser(const Trial& trial) {
  const FileFormat likely = trial.data.starts_with('<')           ? FileFormat::xml
                            : trial.data.find_first_of("{[") == 0 ? FileFormat::json
                                                                  : FileFormat::csv;
  return parser_of(trial.options.format.value_or(likely));
}

/// A byte-by-byte reader of RFC 4180, for text that keeps to it.
std::string compare_with_plain_csv(std::string_view text);

/// simdjson's DOM, for one line.
std::string compare_with_json_dom(std::string_view line);

/// expat, for a document whose rows are `r`.
std::string compare_with_expat(std::string_view document);

/// Turns the bytes into a valid document. widen's parser must find its true content, however it is cut.
/// Every fourth also goes through inference and conversion, which are slower.
std::string check_generated(FileFormat format, std::string_view entropy);

/// Reads JSON Lines under the schema `from`, passes those rows through Arrow's C interface, and casts them to `to`.
/// That must give the rows and the rescued data that the same values give as JSON.
std::string compare_cast_with_json(std::string_view lines, const Schema& from, const Schema& to,
                                   const Options& options);

/// Retypes rows that came from that format, unless the DDL is refused. Each value must stay in its row, exactly once.
std::string retype_and_compare(RecordBatch& rows, std::string_view ddl, FileFormat format, const Options& options);

/// Sniffs the trial's data. The recipe and the advice are the same however it is cut, the harness's properties hold
/// under that recipe, and each choice of each advice can be taken, and is then not given again.
std::string check_sniffing(Parser parser, const Trial& trial);

/// Writes a table in some locale and layout, and reads it. Each value has its meaning or its text, or the read stops.
std::string check_export(Choices& choices);

/// Does the same for a table whose rows arrive in several files, in any order.
std::string check_feed(Choices& choices);

/// Writes a JSON or XML document, and reads it. Each value stays with the values around it, or the read stops.
std::string check_document(Choices& choices);

inline Status read_records(FileFormat format, std::string_view text, const Options& options, Records& records) {
  return parser_of(format)({&text, 1}, options, records.sink());
}

/// What widen refuses before any format sees it, or takes off: see docs/fuzzing.md.
inline bool is_plain_start(std::string_view text) {
  return text.substr(0, 4).find_first_of(std::string_view("\0\x1F\x03\xEF\xB5", 5)) == std::string_view::npos;
}

}  // namespace widen::oracles
