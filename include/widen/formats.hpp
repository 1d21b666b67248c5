// CSV and XML. JSON needs simdjson, and so is in json_format.hpp.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "widen/detail/formats/parser_handle.hpp"
#include "widen/detail/parse/csv_state.hpp"
#include "widen/detail/parse/xml_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class CsvParser;

}  // namespace detail

/// Reads RFC 4180, or the dialect that the options give or the file shows. It is a SplittableFormat.
class Csv : public detail::ParserHandle<detail::CsvParser, std::optional<detail::CsvLayout>> {
 public:
  static constexpr Syntax syntax = Syntax::csv;
  using ParserHandle::ParserHandle;
};

namespace detail {

class XmlParser;

}  // namespace detail

/// Reads each element that is named `rowTag` as a row. It is a SplittableFormat.
class Xml : public detail::ParserHandle<detail::XmlParser, detail::XmlState> {
 public:
  static constexpr Syntax syntax = Syntax::xml;
  using ParserHandle::ParserHandle;

  static std::size_t guess_record(std::string_view text, std::string_view first_record);
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/formats-inl.hpp"
#endif
