// The CSV format.
#pragma once

#include <optional>

#include "widen/formats/parser_handle.hpp"
#include "widen/parse/csv_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class CsvParser;

}  // namespace detail

/// A SplittableFormat: RFC 4180, or the dialect that the options give or the file shows.
class Csv : public detail::ParserHandle<detail::CsvParser, std::optional<detail::CsvLayout>> {
 public:
  static constexpr Syntax syntax = Syntax::csv;
  using ParserHandle::ParserHandle;
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/formats/csv_parser.hpp"
#endif
