// JSON. It needs simdjson.
#pragma once

#include "widen/detail/formats/parser_handle.hpp"
#include "widen/detail/parse/json_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class JsonParser;

}  // namespace detail

/// Reads JSON Lines, an array of records, or records that span lines. It is a SplittableFormat.
class Json : public detail::ParserHandle<detail::JsonParser, detail::JsonState> {
 public:
  static constexpr Syntax syntax = Syntax::json;
  using ParserHandle::ParserHandle;
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/json_format-inl.hpp"
#endif
