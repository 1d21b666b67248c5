// The JSON format. It needs simdjson.
#pragma once

#include "widen/formats/parser_handle.hpp"
#include "widen/parse/json_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class JsonParser;

}  // namespace detail

/// A SplittableFormat: JSON Lines, an array of records, or records that span lines.
class Json : public detail::ParserHandle<detail::JsonParser, detail::JsonState> {
 public:
  static constexpr Syntax syntax = Syntax::json;
  using ParserHandle::ParserHandle;
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/formats/json_parser.hpp"
#endif
