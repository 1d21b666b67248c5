// The definitions of json_format.hpp.
#pragma once

#include "widen/json_format.hpp"

#include "widen/detail/formats/json_parser.hpp"
#include "widen/detail/formats/parser_handle-inl.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

#ifdef WIDEN_COMPILED
template class ParserHandle<JsonParser, JsonState>;
#endif

}}}  // namespace widen
