// The XML format.
#pragma once

#include <string_view>

#include "widen/formats/parser_handle.hpp"
#include "widen/parse/xml_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class XmlParser;

}  // namespace detail

/// A SplittableFormat: each element named `rowTag` is a row.
class Xml : public detail::ParserHandle<detail::XmlParser, detail::XmlState> {
 public:
  static constexpr Syntax syntax = Syntax::xml;
  using ParserHandle::ParserHandle;

  static std::size_t guess_record(std::string_view text, std::string_view first_record);
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/formats/xml_parser.hpp"
#endif
