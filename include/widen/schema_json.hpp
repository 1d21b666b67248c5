// Reads the schema JSON of Spark and Delta. It needs simdjson.
#pragma once

#include <string_view>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Reads the schema JSON that `to_json` and Spark write.
WIDEN_API Result<Schema> parse_schema_json(std::string_view text);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/schema_json-inl.hpp"
#endif
