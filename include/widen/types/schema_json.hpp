// Reading Spark's and Delta's schema JSON. Needs simdjson.
#pragma once

#include <string_view>

#include "widen/base/result.hpp"
#include "widen/types/ddl.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Reads what `to_json` and Spark write.
WIDEN_API Result<Schema> parse_schema_json(std::string_view text);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/types/schema_json_impl.hpp"
#endif
