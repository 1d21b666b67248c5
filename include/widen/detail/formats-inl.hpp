// The definitions of formats.hpp.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "widen/formats.hpp"

#include "widen/detail/formats/csv_parser.hpp"
#include "widen/detail/formats/parser_handle-inl.hpp"
#include "widen/detail/formats/xml_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

#ifdef WIDEN_COMPILED
template class ParserHandle<CsvParser, std::optional<CsvLayout>>;
#endif

#ifdef WIDEN_COMPILED
template class ParserHandle<XmlParser, XmlState>;
#endif

}  // namespace detail

WIDEN_API std::size_t Xml::guess_record(std::string_view text, std::string_view first_record) {
  return detail::XmlParser::guess_record(text, first_record);
}

}}  // namespace widen
