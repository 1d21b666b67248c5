#include <expat.h>

#include <memory>
#include <vector>

#include "oracles/oracles.hpp"
#include "widen/detail/testing/records.hpp"

namespace widen::oracles {
namespace {

/// The attributes and the pieces of text inside the rows, in order, each with its path.
using Leaves = std::vector<std::string>;

void add_leaf(Leaves& leaves, const std::string& path, std::string_view text) {
  if (!detail::trim(text).empty()) leaves.push_back(path + "=" + std::string(detail::trim(text)));
}

void collect(const Value& value, const std::string& path, Leaves& leaves) {
  if (!value.is_nested()) add_leaf(leaves, path, value.text);
  for (const Value& part : value.parts) {
    collect(part, part.role == Role::text ? path : path + (part.role == Role::attribute ? "@" : "/") + part.name,
            leaves);
  }
}

struct ExpatReader {
  Leaves leaves;
  std::vector<std::string> paths;  ///< Of the open elements, from the row down.
  std::string text;

  static ExpatReader& of(void* self) { return *static_cast<ExpatReader*>(self); }

  void end_text() {
    if (!paths.empty()) add_leaf(leaves, paths.back(), text);
    text.clear();
  }

  void open(const std::string& name, const char** attributes) {
    end_text();
    if (paths.empty() && name != "r") return;
    paths.push_back(paths.empty() ? "" : paths.back() + "/" + name);
    for (; *attributes != nullptr; attributes += 2) add_leaf(leaves, paths.back() + "@" + attributes[0], attributes[1]);
  }

  XML_Error read(std::string_view document) {
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate("UTF-8"),
                                                                              XML_ParserFree);
    XML_SetUserData(parser.get(), this);
    XML_SetStartElementHandler(
        parser.get(), [](void* self, const char* name, const char** attributes) { of(self).open(name, attributes); });
    XML_SetEndElementHandler(parser.get(), [](void* self, const char* /*name*/) {
      of(self).end_text();
      if (!of(self).paths.empty()) of(self).paths.pop_back();
    });
    XML_SetCharacterDataHandler(parser.get(), [](void* self, const char* piece, int size) {
      of(self).text.append(piece, static_cast<std::size_t>(size));
    });
    XML_Parse(parser.get(), document.data(), static_cast<int>(document.size()), XML_TRUE);
    return XML_GetErrorCode(parser.get());
  }
};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The documents that widen accepts on purpose although they are not well-formed; docs/fuzzing.md has the reasons.
bool is_excused(std::string_view document, XML_Error error) {
  const bool has_unchecked_characters = !std::all_of(document.begin(), document.end(), detail::is_ascii);
  return detail::trim(document).empty() || error == XML_ERROR_XML_DECL || error == XML_ERROR_MISPLACED_XML_PI ||
         (error == XML_ERROR_INVALID_TOKEN &&
          (has_unchecked_characters || contains(detail::fold_case(document), "<?xml")));
}

}  // namespace

std::string compare_with_expat(std::string_view document) {
  // expat applies a DTD's entities and defaults, and widen never does.
  if (!is_plain_start(document) || contains(document, "<!DOCTYPE") || document.starts_with('\xFE') ||
      document.starts_with('\xFF'))
    return {};
  Options options;
  options.row_tag = "r";
  options.attribute_prefix = "";
  options.value_tag = "#text";
  Records records;
  const Status status = read_records(FileFormat::xml, document, options, records);
  if (!status && status.error().error_class == "NESTING_TOO_DEEP") return {};

  ExpatReader expat;
  if (const XML_Error error = expat.read(document); error != XML_ERROR_NONE) {
    if (!status || is_excused(document, error)) return {};
    return std::string("XML that expat refuses is accepted: ") + XML_ErrorString(error);
  }
  if (!status) return "XML that expat accepts is refused: " + status.error().to_string();
  Leaves leaves;
  for (const Value& row : records.rows) collect(row, "", leaves);
  return leaves == expat.leaves || contains(document, ":nil") ? "" : "expat finds other values";
}

}  // namespace widen::oracles
